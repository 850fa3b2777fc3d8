"""The changes that reached the main line, and which of them are fixes."""
