"""Matching a typed address to a place, from the Census Bureau's address ranges."""

from vicinage.geo.addresses.index import AddressIndex, Candidate

__all__ = ["AddressIndex", "Candidate"]
