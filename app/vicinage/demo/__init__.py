"""A generated town and electorate, with known parameters."""
