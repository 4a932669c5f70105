"""Starts and supervises PostgreSQL, Valkey, the API and the workers."""
