"""From a file to Markdown, to a tree, to the graph."""
