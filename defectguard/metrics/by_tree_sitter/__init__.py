"""Reading with tree-sitter. `grammars` has the table of each language."""
