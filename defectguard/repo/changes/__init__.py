"""What one change did to the source files, whether it is committed or pending."""
