"""Geographies. Jobs make and change them: `run("geography_import", name=..., file=...)`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from vicinage.client.connection import Connection, Json

if TYPE_CHECKING:
    import geopandas as gpd
    import networkx as nx


class GeographyMethods(Connection):
    def geographies(self) -> list[Json]:
        return list(self.items("/geographies"))

    def geography_health(self, name: str) -> Json:
        return dict(self.request("GET", f"/geographies/{name}/health"))

    def blocks(self, geography: str) -> "gpd.GeoDataFrame":
        """Every block with its shape and attributes."""
        import geopandas as gpd

        with TemporaryDirectory() as folder:
            path = f"/geographies/{geography}/blocks"
            return gpd.read_parquet(
                self.download(path, Path(folder, "blocks"), format="geoparquet")
            )

    def graph(self, geography: str) -> "nx.Graph[str]":
        """The graph that respondents paint on, with each block's attributes."""
        import networkx as nx

        return nx.Graph(nx.adjacency_graph(self.request("GET", f"/geographies/{geography}/graph")))

    def delete_geography(self, name: str) -> None:
        self.request("DELETE", f"/geographies/{name}")
