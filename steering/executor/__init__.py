"""Interrupt, retrieve, generate: walks a procedure and steers the model along it."""
