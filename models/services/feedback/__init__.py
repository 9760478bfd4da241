"""Writing feedback records: votes, partials and updates."""
