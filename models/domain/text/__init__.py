"""Text normalization, offsets and passage anchoring."""
