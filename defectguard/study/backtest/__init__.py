"""Scores of the past, set against the fixes that followed."""
