"""A generated town and electorate, with known parameters."""

NAME = "demo"
"""Of its geography and its study."""
