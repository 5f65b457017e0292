"""The job of checking a text that the user wrote."""
