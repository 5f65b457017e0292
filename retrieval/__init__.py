"""From a question to provisions, and from provisions to a context."""
