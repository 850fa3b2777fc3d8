"""The use cases: a module for each command, their results, and a package for what several share."""
