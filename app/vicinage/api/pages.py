"""The built front end: its assets, the dashboard's page and the API reference."""

import os
from mimetypes import guess_type
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, RedirectResponse
from starlette.datastructures import Headers
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from vicinage.errors import Unavailable

STATIC = Path(__file__).with_name("static")

_DASHBOARD_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline';"
    " worker-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self';"
    " frame-ancestors 'none'"
)

router = APIRouter(include_in_schema=False)


class Assets(StaticFiles):
    """Serves the gzipped copy that the build leaves beside each file."""

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        path = Path(full_path)
        zipped = path.with_name(f"{path.name}.gz")
        headers = {
            # The build puts a hash of its content in every asset's name.
            "Cache-Control": "public, max-age=31536000, immutable"
            if path.parent.name == "assets"
            else "no-cache",
            "Vary": "Accept-Encoding",
            # A web worker takes its policy from its script's reply, and the map's fetches tiles.
            "Content-Security-Policy": "default-src 'self'; connect-src *; frame-ancestors 'none'",
        }
        if "gzip" in Headers(scope=scope).get("accept-encoding", "") and zipped.is_file():
            headers["Content-Encoding"] = "gzip"
            return FileResponse(zipped, status_code, headers, guess_type(path.name)[0])
        return FileResponse(path, status_code, headers, stat_result=stat_result)


def built_page(name: str) -> str:
    """A page's HTML, by its path under the static folder."""
    try:
        return (STATIC / name).read_text()
    except FileNotFoundError:
        raise Unavailable("The front end is not built. Run `make install`.") from None


def _research_page(name: str) -> Response:
    headers = {"Content-Security-Policy": _DASHBOARD_POLICY, "X-Frame-Options": "DENY"}
    return Response(built_page(name), headers=headers, media_type="text/html")


@router.get("/")
def root() -> Response:
    return RedirectResponse("/admin")


@router.get("/admin")
@router.get("/admin/{view:path}")
def dashboard() -> Response:
    return _research_page("admin/index.html")


@router.get("/docs")
def reference() -> Response:
    return _research_page("reference/index.html")
