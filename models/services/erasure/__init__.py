"""Erases a rater, or deletes a selection of records, in resumable batches."""
