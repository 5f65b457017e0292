"""The built-in chat model: its runtime, its weights and its process."""
