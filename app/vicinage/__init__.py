"""Vicinage: drawn neighborhoods, consensus communities and vote by group."""
