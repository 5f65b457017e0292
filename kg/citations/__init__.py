"""One grammar for citations: finding them in text, resolving them and printing them."""
