"""Typed tools, and the grants that the irreversible ones need."""
