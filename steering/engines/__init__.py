"""Adapters for the servers that run the chat model."""
