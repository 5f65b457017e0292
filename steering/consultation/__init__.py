"""A question's way to its answer. `consultant.py` calls each stage once, in order."""
