"""The Markdown form of a statute: written, corrected by hand, and read back."""
