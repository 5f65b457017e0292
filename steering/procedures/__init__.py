"""Expert procedure graphs: their format, loading and catalog."""
