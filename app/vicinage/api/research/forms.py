"""What a form for a study's settings is made from. Jobs' forms come from their kinds."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from vicinage.api.dependencies import Researcher
from vicinage.studies.design import StudySettings
from vicinage.studies.wording import WORDING

router = APIRouter(prefix="/api/v1/forms", tags=["studies"])


class StudyForm(BaseModel):
    settings: dict[str, Any] = Field(description="The JSON schema of a study's settings.")
    wording: dict[str, dict[str, str]] = Field(description="The page's own strings, by language.")


@router.get("/study")
def get_study_form(_: Researcher) -> StudyForm:
    """The settings that a study can have, and the strings that it can reword."""
    return StudyForm(settings=StudySettings.model_json_schema(), wording=WORDING)
