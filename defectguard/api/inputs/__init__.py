"""What a run is about: the files that count, their history and coverage, and what was asked."""
