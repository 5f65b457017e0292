"""An answer laid out for reading: as plain text, Markdown or DOCX."""
