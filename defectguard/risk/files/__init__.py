"""The risk of each file of a tree."""
