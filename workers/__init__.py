"""Background jobs on Dramatiq, embedded in the server or in separate worker processes."""
