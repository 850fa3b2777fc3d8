"""Reading with lizard, for the languages where a grammar does worse or there is none."""
