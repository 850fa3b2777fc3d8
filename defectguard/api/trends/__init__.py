"""What `trend` reads from the past: where files went, and what each quarter left."""
