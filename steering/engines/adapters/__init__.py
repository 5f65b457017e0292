"""One module for each server's protocol. Its name is the `llm.kind`, with `_` for a dot."""
