"""Running git, and finding a repository's objects and revisions."""
