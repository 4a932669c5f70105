"""Creating, finding and changing studies."""

import hmac
import re
import secrets
from urllib.parse import urlencode

from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography
from vicinage.db.studies import Respondent, Study, Visit
from vicinage.errors import Conflict, InvalidInput
from vicinage.studies import access
from vicinage.studies.design import StudyDesign, StudySettings
from vicinage.studies.geographies import get_geography, load_blockmap
from vicinage.studies.overlays import shade

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$"


def get_study(session: Session, name: str) -> Study:
    query = select(Study).where(Study.name == name)
    if re.fullmatch(NAME_PATTERN, name) and (study := session.scalar(query)):
        return study
    raise access.missing("study", name)


def design_of(study: Study) -> StudyDesign:
    return StudyDesign.model_validate(study.design)


def create_study(
    session: Session, name: str, geography_name: str, design: StudyDesign | None = None
) -> Study:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InvalidInput(
            f"{name!r} cannot name a study, because the name is part of its link."
            " Use up to 63 letters, digits, hyphens and underscores."
        )
    design = design or StudyDesign()
    geography = get_geography(session, geography_name)
    _check_overlays(session, geography, design)
    created = session.scalar(
        insert(Study)
        .values(
            name=name,
            geography_id=geography.id,
            design=design.model_dump(mode="json"),
            secret=secrets.token_bytes(32),
        )
        .on_conflict_do_nothing()
        .returning(Study.id)
    )
    if created is None:
        raise Conflict(f"There is already a study named {name}. Choose another name.")
    return get_study(session, name)


def change_study(session: Session, study: Study, changes: StudySettings) -> None:
    """Replace the settings that `changes` names."""
    session.refresh(study, ["design"], with_for_update={"key_share": True, "of": Study})
    try:
        design = StudyDesign.model_validate(study.design | changes.model_dump(exclude_unset=True))
    except ValidationError as error:
        raise InvalidInput(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    _check_overlays(session, study.geography, design)
    old = design_of(study)
    dropped = {arm.name for arm in old.arms} - {arm.name for arm in design.arms}
    in_use = session.scalar(
        select(Visit.arm)
        .join(Respondent)
        .where(Respondent.study_id == study.id, ~Visit.preview, Visit.arm.in_(dropped))
        .limit(1)
    )
    if in_use:
        raise Conflict(
            f"Respondents have seen the arm {in_use}, so it cannot be removed or renamed."
            " Set its weight to 0 to stop assigning it."
        )
    study.design = design.model_dump(mode="json")


def keyed_digest(study: Study, purpose: str, value: str) -> bytes:
    return hmac.digest(study.secret, f"{purpose}:{value}".encode(), "sha256")


def link_signature(study: Study, respondent_id: str) -> str:
    """Proof that the researcher, and no guesser, made a link for this id."""
    return keyed_digest(study, "link", respondent_id)[:12].hex()


def page_link(study: Study, public_url: str) -> str:
    return f"{public_url}/s/{study.name}"


def signed_link(study: Study, public_url: str, respondent_id: str) -> str:
    query = urlencode({"id": respondent_id, "signature": link_signature(study, respondent_id)})
    return f"{page_link(study, public_url)}?{query}"


def _check_overlays(session: Session, geography: Geography, design: StudyDesign) -> None:
    """An overlay that cannot be drawn must fail now, and not in front of a respondent."""
    for arm in design.arms:
        if arm.overlay:
            shade(arm.overlay, load_blockmap(session, geography).attributes)
