"""Runs, their ledgers and access keys, in SQLite or PostgreSQL."""
