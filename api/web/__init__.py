"""The browser application's files, and the JSON that only its pages read."""
