"""What `scan`, `review` and `explain` share: a tree is measured, joined with its history, then scored."""
