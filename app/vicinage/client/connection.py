"""Requests to the API, and its errors as exceptions."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import httpx

from vicinage.errors import Unauthenticated, Unavailable, VicinageError
from vicinage.home import LocalStack, home_folder

Json = dict[str, Any]


class Connection:
    def __init__(self, url: str | None = None, key: str | None = None, *, progress: bool = True):
        """`progress=False` hides the progress bars."""
        url, key = url or os.environ.get("VICINAGE_URL"), key or os.environ.get("VICINAGE_KEY")
        # The local stack's key is never sent to an address from elsewhere.
        local = None if url else LocalStack.load(home_folder())
        if local:
            url, key = local.url, key or local.key
        if not (url and key):
            raise Unauthenticated("Give an API key too, or set VICINAGE_KEY.")
        self.url = url.rstrip("/")
        self.shows_progress = progress
        self._http = httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {key.strip()}"},
            timeout=httpx.Timeout(600, connect=10),
            trust_env=not local,
            # Loading the system's certificates takes longer than most commands do.
            verify=url.lower().startswith("https:") or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    @contextmanager
    def stream(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        if parameters := options.get("params"):
            options["params"] = {
                key: value for key, value in parameters.items() if value is not None
            }
        try:
            with self._http.stream(method, path, **options) as response:
                if not response.is_success:
                    raise _refusal(response)
                yield response
        except httpx.TransportError as error:
            raise Unavailable(
                f"Vicinage does not answer at {self.url} ({error}). Is `vicinage up` running?"
            ) from None

    def request(self, method: str, path: str, **options: Any) -> Any:
        """Call any route under /api/v1, with httpx's options, and return the reply's JSON."""
        with self.stream(method, path, **options) as response:
            return response.json() if response.read() else None

    def content(self, path: str, **parameters: Any) -> bytes:
        with self.stream("GET", path, params=parameters) as response:
            return response.read()

    def download(self, path: str, target: str | Path, **parameters: Any) -> Path:
        """The target is replaced only by a whole file."""
        target = Path(target)
        partial = target.with_name(f"{target.name}.partial")
        try:
            with (
                self.stream("GET", path, params=parameters) as response,
                partial.open("wb") as file,
            ):
                file.writelines(response.iter_bytes())
            return partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def items(self, path: str, **parameters: Any) -> Iterator[Json]:
        """Every item of a paged list."""
        offset = 0
        while True:
            page = self.request("GET", path, params={**parameters, "limit": 200, "offset": offset})
            yield from page["items"]
            offset += page["limit"]
            if offset >= page["total"]:
                return


def _refusal(response: httpx.Response) -> VicinageError:
    response.read()
    try:
        error = response.json()["error"]
        kinds = {kind.code: kind for kind in VicinageError.__subclasses__()}
        return kinds.get(error["code"], VicinageError)(error["message"], **error["details"])
    except (ValueError, KeyError, TypeError):
        return Unavailable(f"{response.url} answered {response.status_code}, and not as Vicinage.")
