"""The risk of a change, and the findings on it."""
