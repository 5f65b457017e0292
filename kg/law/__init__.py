"""Acts, editions and provisions as data."""
