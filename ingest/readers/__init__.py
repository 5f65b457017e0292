"""One reader for each file format. All give the same thing: paragraphs, with how they look."""
