"""The checks that need no model. Each takes a proposition and yields its faults."""
