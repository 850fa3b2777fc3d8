"""Results with all that a reader of their HTML page may look up next."""
