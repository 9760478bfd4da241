"""Recording and reading the answers that feedback inherits."""
