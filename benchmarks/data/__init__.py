"""Generated feedback, and the counts that reports are checked against."""
