"""What a researcher pastes into a survey to show a study's drawing page."""

import json
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from urllib.parse import quote

from pydantic import BaseModel, Field

from vicinage.studies.wording import WORDING

FIELDS = ["vicinage_id", "vicinage_status", "vicinage_blocks", "vicinage_arm", "vicinage_reason"]

# The survey page shows these itself, when the drawing page cannot.
_SURVEY_STRINGS = ("title", "unavailable_title", "continue_survey")
_FRAME_STYLE = "display:block;width:100%;height:85vh;min-height:480px;max-height:760px;border:0"


class Snippet(BaseModel):
    javascript: str = Field(description="The whole JavaScript of a Text / Graphic question.")
    fields_classic: list[str] = Field(description="Embedded data to declare, classic layout.")
    fields_new: list[str] = Field(description="Embedded data to declare, new layout.")
    iframe: str = Field(description="HTML for a Qualtrics question that cannot run JavaScript.")
    link: str = Field(description="The page on its own. Add `?id=` to name the respondent.")


def qualtrics_snippet(
    base_url: str, study: str, strings: Mapping[str, Mapping[str, str]] | None = None
) -> Snippet:
    """`strings` is the study's own wording, by language and key."""
    link = f"{base_url.rstrip('/')}/s/{quote(study, safe='')}"
    own = strings or {}
    wording = {}
    for language in [*WORDING, *own]:
        merged = {**WORDING.get(language, WORDING["en"]), **own.get(language, {})}
        wording[language.lower()] = {key: merged[key] for key in _SURVEY_STRINGS}
    settings = {"page": link, "style": _FRAME_STYLE, "wording": wording}
    template = files(__name__).joinpath("qualtrics.js").read_text(encoding="utf-8")
    title = escape(wording["en"]["title"]).replace("$", "&#36;")
    return Snippet(
        javascript=template.replace("SETTINGS", _script_literal(settings)),
        fields_classic=FIELDS,
        fields_new=[f"__js_{field}" for field in FIELDS],
        iframe=(
            f'<iframe src="{escape(link)}?id=${{e://Field/ResponseID}}" title="{title}" '
            f'allow="fullscreen" style="{_FRAME_STYLE}"></iframe>'
        ),
        link=link,
    )


def _script_literal(value: object) -> str:
    """JSON in which no text can start piped text (`$`) or end the script element (`<`)."""
    return json.dumps(value).replace("$", r"\u0024").replace("<", r"\u003c")
