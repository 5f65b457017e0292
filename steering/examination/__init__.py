"""A user's own document against the law."""
