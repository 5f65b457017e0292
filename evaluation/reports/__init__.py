"""What a benchmark leaves behind: a table, JSON and an HTML page."""
