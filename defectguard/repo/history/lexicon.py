"""The English that commit messages use for bugs, features and upkeep.

These are lists of phrases and not regular expressions, which would take a hook longer to compile than to use.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import product

# Quoted code, paths, dotted names and options may hold any word, and say none: `--fix` is not "fix".
_WORD = r"""`+[^`]*`+|https?://\S+|(?<![\w-])--?\w[\w-]*|\w+(?:[/.]\w+)+|(\w+(?:'t)?)"""


def words_of(text: str) -> list[str]:
    """In lower case, with "" for each name from the code, and without tickets' numbers."""
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return re.findall(_WORD, re.sub(r"\(?#\d+\)?", "", text))


def fixing_word(words: list[str]) -> str | None:
    """A word for fixing, unless it is part of something else, such as "fixed size"."""
    word = FIXING.within(words)
    return None if word and word in (_NOT_FIXING.within(words) or "").split() else word


def trouble(words: list[str]) -> str | None:
    return FAILURE.within(words) or SYMPTOM.within(words)


class Phrases:
    """A comma-separated list in which `leak*` also stands for "leaks", "leaked" and "leaking"."""

    def __init__(self, listed: str) -> None:
        self._listed = listed

    @cached_property
    def _by_first_word(self) -> dict[str, list[list[str]]]:
        index: dict[str, list[list[str]]] = {}
        for phrase in self._listed.split(","):
            for words in product(*map(_forms, phrase.split())):
                index.setdefault(words[0], []).append(list(words))
        return index

    def at(self, words: list[str], start: int = 0) -> str | None:
        """The phrase that begins at this word."""
        for phrase in self._by_first_word.get(words[start], ()) if start < len(words) else ():
            if words[start : start + len(phrase)] == phrase:
                return " ".join(phrase)
        return None

    def within(self, words: list[str]) -> str | None:
        """The first phrase anywhere in these words."""
        first_words = self._by_first_word
        for start, word in enumerate(words):
            if word in first_words and (phrase := self.at(words, start)):
                return phrase
        return None


def _forms(word: str) -> Sequence[str]:
    if not word.endswith("*"):
        return (word,)
    word = word[:-1]
    stem = word.removesuffix("e")
    return word, word + ("es" if word.endswith(("s", "x", "h")) else "s"), stem + "ed", stem + "ing"


FIXING = Phrases("fix*, bugfix*, hotfix*, bug, bugs, buggy, repair*")
_NOT_FIXING = Phrases(
    """fixed size*, fixed width, fixed length, fixed point, fixed rate, fixed number, a fixed, the fixed,
    use* fixed, auto fix*, bug report*, bug tracker, bug template, bug number"""
)
FAILURE = Phrases(
    """crash*, segfault*, segv, sigsegv, segmentation, regression*, regressed, leak*, memleak*, deadlock*,
    hang*, panic*, race, races, racy, npe, npes, null pointer*, nil pointer*, nullpointer, nilpointer,
    null reference, dereference*, deref, use after free, double free, overflow*, underflow*, overrun,
    off by one, out of bounds, infinite loop*, endless loop*, infinite recursion, division by zero,
    divide by zero, undefined behavior, undefined behaviour, corrupt*, corruption, data loss, cve, ghsa,
    vulnerability, xss, false positive*, false negative*"""
)
# Says that the code did wrong.
SYMPTOM = Phrases(
    """wrong, wrongly, incorrect, incorrectly, correctly, properly, broken, broke, breaks, accidentally,
    mistake, mistakenly, erroneous, erroneously, inadvertently, spurious, bogus, unexpected, unexpectedly,
    uninitialized, stuck, not work*, doesn't work, didn't work, no longer works, fails, failing,
    failed to, would fail, will fail, could fail, may fail, can fail, not being, was not, were not,
    wasn't, weren't, did not, didn't, would not, wouldn't, forgot, mishandle*, uncaught, causes, causing,
    caused, can cause, lead to, leads to, led to, resulted in, inconsistent, inconsistency, unable to,
    too early, too late, spotted by, coverity, a problem, problem with, issue with, issue where,
    error when, exception when"""
)
# How a subject tells of a repair without the word.
REMEDY = Phrases(
    """don't, dont, do not, does not, doesn't, should not, shouldn't, must, never, can't, cannot, ensure*,
    make sure, prevent*, guard*, correct*, restore*, re add, add back, bring back, handle, handles,
    handled, catch, respect*, honor*, honour*, preserve*, retain*, escape*, reject*, tolerate*, sanitize*,
    throws, null safe, thread safe, null check*, nil check*, actually, again, resolve* issue*, solve*,
    needs to, workaround, work around, gracefully, edge case*, corner case*"""
)
# Common in fixes, and not rare elsewhere.
HINT = Phrases(
    """when, if, after, before, during, unless, only, always, avoid*, ignore*, skip, keep, check,
    validate, empty, null, nil, error*, exception*, fail*, failure*, case*, should, not, reset, clear,
    close, free, propagate*, missing, invalid, malformed, unhandled, stale, lost, mismatch, twice, proper,
    handling"""
)
FEATURE_VERB = Phrases(
    "add*, implement*, introduce*, support*, expose*, provide*, enable*, create*, new, feature, initial, warn"
)
PLAIN_VERB = Phrases(
    """use, move, replace, change, update, upgrade, mention, declare, be, allow, mark, drop, show, print,
    more"""
)
FEATURE = Phrases(
    """new feature*, new option*, new parameter*, new method*, new api, add* support, add* new,
    add* a new, add* option*, add* an option, drop* support, ability to, configurable, feature request,
    enhancement*, this allows"""
)
REWORK = Phrases(
    """refactor*, tidy, simplify, simplified, rename*, deprecate*, deprecation, unused, redundant,
    obsolete, dead code, readability, bump*, clarify, reword*, release notes, naming"""
)
IMPROVEMENT = Phrases(
    """improve*, improvement*, enhance*, better, optimize*, optimise*, optimization*, performance, faster,
    speed up, speedup, efficient, reduce*, unnecessary, typing, annotation*, error message*, log message*,
    cleanup*, clean up, cleaned up, logging, docs, documentation, document, benchmark*, allocation*,
    memory footprint"""
)
# Upkeep wherever it stands in a subject.
UPKEEP = Phrases(
    """typo*, spelling, misspell*, grammar, wording, readme, changelog, javadoc*, godoc, rustdoc,
    docstring*, flaky, linter*, lint error*, lint issue*, lint warning*, lint fix*, clippy, flake8,
    pyflakes, pycodestyle, pep8, pylint, mypy, pyright, ruff, checkstyle, spotbugs, findbugs, pmd, golint,
    golangci, staticcheck, gocritic, codespell, compiler warning*, compile warning*, build warning*,
    compile error*, compiler error*, build error*, build failure*, build break, test failure*, test suite,
    crash test*, stress test*, regression test*, merge conflict*, code style, coding style,
    review comment*, code review, broken link*, dead link*, copyright, nit, nits, fix* warnings,
    compilable, cmake, autotools, unused variable*, unused parameter*, unused argument*, unused import*,
    undefined reference*, gcc, msvc, scan build, static analyzer*, static analysis, silence* warning*,
    help text, help string*, help description*, help message*, fix* help for, fix* case of, fix* naming,
    fix* documentation, fix* docs, doc fix*, minor fixes, small fixes"""
)
# Upkeep when it is the thing fixed: "fix failing tests", but not "fix test discovery".
UPKEEP_OBJECT = Phrases(
    """test, tests, testcase*, spec, specs, doc, docs, documentation, help, example*, benchmark*, ci,
    build, builds, building, compilation, compile, lint, lints, warning*, typing, type hint*,
    type annotation*, deps, linting, offenses, violations"""
)
# Upkeep when nothing more is said: "fix formatting", but not "fix date formatting".
UPKEEP_ALONE = Phrases(
    """format, formatting, style, whitespace, indent, indentation, comment*, import*, license, merge,
    conflict*"""
)
