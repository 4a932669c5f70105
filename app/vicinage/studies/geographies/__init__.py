"""Geographies: blocks, their graph, and the layers that describe them."""

from vicinage.studies.geographies.catalog import get_geography
from vicinage.studies.geographies.freeze import hold_blocks
from vicinage.studies.geographies.graph import change_graph
from vicinage.studies.geographies.importing import import_blocks
from vicinage.studies.geographies.layers import add_layer
from vicinage.studies.geographies.spatial import blocks_within, dissolve, load_shapes, locate
from vicinage.studies.geographies.versions import load_blockmap, load_points

__all__ = [
    "add_layer",
    "blocks_within",
    "change_graph",
    "dissolve",
    "get_geography",
    "hold_blocks",
    "import_blocks",
    "load_blockmap",
    "load_points",
    "load_shapes",
    "locate",
]
