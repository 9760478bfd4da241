"""The rollup queue, which keeps scores and report aggregates up to date."""
