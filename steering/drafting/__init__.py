"""Papers to hand in, filled from an answer."""
