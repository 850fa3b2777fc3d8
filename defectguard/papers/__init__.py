"""The papers' benchmark."""
