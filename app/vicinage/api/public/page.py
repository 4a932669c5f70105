"""The drawing page, and the policy that confines it."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from vicinage.api.dependencies import Database
from vicinage.api.pages import built_page
from vicinage.api.public.visits import ARRIVALS
from vicinage.studies.design import StudyDesign
from vicinage.studies.studies import design_of, get_study

router = APIRouter(tags=["drawing"], dependencies=[ARRIVALS])


def content_security_policy(design: StudyDesign) -> str:
    """The browser itself holds the page to the hosts, and the frames, that the study allows."""
    directives = {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "font-src": ["'self'"],
        "connect-src": ["'self'", *design.outside_origins],
        "img-src": ["'self'", "data:", "blob:", *design.outside_origins],
        "worker-src": ["'self'", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
        "frame-ancestors": ["'self'", *design.allowed_origins],
    }
    return "; ".join(f"{name} {' '.join(sources)}" for name, sources in directives.items())


@router.get("/s/{study}", response_class=Response, responses={200: {"content": {"text/html": {}}}})
def drawing_page(study: str, session: Database) -> HTMLResponse:
    """The page that respondents draw on. It takes `id`, `signature`, `arm`, `lang`, `preview`."""
    headers = {
        "Content-Security-Policy": content_security_policy(design_of(get_study(session, study))),
        "X-Robots-Tag": "noindex",
    }
    return HTMLResponse(built_page("draw/index.html"), headers=headers)
