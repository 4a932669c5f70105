"""Loads the demo: a generated town, a study of drawings in it, and an electorate's files."""

from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.geographies import Geography
from vicinage.demo import NAME
from vicinage.demo.electorate_files import upload_electorate
from vicinage.demo.respondents import generate_drawings
from vicinage.demo.town import generate_town
from vicinage.errors import Conflict, NotFound
from vicinage.studies.design import StudyDesign
from vicinage.studies.drawing_store import store_drawings
from vicinage.studies.geographies import add_layer, get_geography, import_blocks, load_blockmap
from vicinage.studies.studies import create_study

SOURCE = "generated town"
PROMPT = "This town is generated: it is no real place. Paint what would be your neighborhood."


def load_demo(session: Session, owner: Account) -> None:
    """Does not commit, so that an interrupted load leaves nothing behind."""
    blockmap = load_blockmap(session, _geography(session))
    if set(blockmap.geoids) != set(generate_town().blocks["GEOID20"]):
        raise Conflict(
            f"A geography named {NAME} exists and is not the generated town. Start without"
            " --demo, or set VICINAGE_HOME to a new folder."
        )
    study = create_study(session, NAME, NAME, StudyDesign(prompt=PROMPT))
    store_drawings(session, study, generate_drawings(blockmap))
    upload_electorate(session, owner)


def _geography(session: Session) -> Geography:
    """It is still there when only the study was deleted."""
    try:
        return get_geography(session, NAME)
    except NotFound:
        town = generate_town()
    geography = import_blocks(session, NAME, town.blocks.copy(), source=SOURCE)
    # No precincts: the blocks have their own votes, which those would only blur.
    for kind in ("roads", "rails", "water", "parks", "schools", "worship", "addresses"):
        add_layer(session, geography, kind, town.layers[kind].copy(), source=SOURCE)
    return geography
