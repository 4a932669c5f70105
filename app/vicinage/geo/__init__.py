"""Blocks, their graph and their surroundings. Knows no database, HTTP or queue."""
