"""Where inside files the fixes are expected."""
