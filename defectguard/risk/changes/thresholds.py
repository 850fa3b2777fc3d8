"""The complexities at which a function, or its growth, deserves a finding."""

RISKY, VERY_RISKY = 12, 20  # cyclomatic complexity
TANGLED = 10  # cognitive complexity; below it, the branches are one flat switch
WORSE, MUCH_WORSE = 3, 8  # two plain guards, as a bug fix adds, stay below both
NOTABLY_WORSE = 5  # fewer new branches are not worth a function of their own
WORSE_SHARE = 0.1  # of the old complexity: in a huge function, a few more branches change little
