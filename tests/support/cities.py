"""Real cities, imported as a user would import them."""

from vicinage.studies.geographies import get_geography, load_blockmap


def import_new_york(client, real_data, name):
    folder = real_data / "geo" / "nyc"
    client.run("geography_import", name=name, file=folder / "blocks_2010.parquet")
    for layer, file in [
        ("roads", "roads_primary_secondary_2022.parquet"),
        ("parks", "parks.parquet"),
        ("schools", "schools_2016.parquet"),
        ("table", "tract_acs_2013_2017.csv"),
        ("precincts", "election_districts_2016_president.parquet"),
    ]:
        client.run("geography_add", geography=name, layer=layer, file=folder / file)


def import_denver(client, real_data, name):
    folder = real_data / "geo" / "denver"
    client.run("geography_import", name=name, file=folder / "blocks_2020.parquet")
    precincts = folder / "precincts_2020.parquet"
    client.run("geography_add", geography=name, layer="precincts", file=precincts)


def blockmap_of(session, name):
    return load_blockmap(session, get_geography(session, name))
