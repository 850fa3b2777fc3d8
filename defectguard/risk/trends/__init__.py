"""Pure parts of `trend`: measures that mean the same in every quarter, and how to compare them."""
