"""Pure domain rules. Nothing here performs I/O."""
