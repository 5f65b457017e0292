"""Deadlines, sums and fines, computed by the program with the provision behind each step."""
