"""Downloads from the Bureau, which now and then throttles, cuts a file short or sends a page."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from vicinage.errors import InvalidInput, NotFound, Unavailable, VicinageError
from vicinage.files.archives import check_unpacked_size
from vicinage.progress import Progress, silent

ATTEMPTS = 6
MAX_BYTES = 2 * 1024**3
_LONGEST_WAIT = 120


@dataclass(frozen=True)
class Download:
    url: str
    name: str
    """Its name in the cache and in messages."""
    check: Callable[[Path], object]
    """Raises one of our errors unless the file is whole."""
    query: Mapping[str, str] = field(default_factory=dict, repr=False)


class _Setback(Exception):
    """A failure that may pass. Its text never holds the query, where the key is."""

    def __init__(self, reason: str, seconds: float = 0) -> None:
        super().__init__(reason)
        self.seconds = seconds


@dataclass(frozen=True)
class Downloader:
    client: httpx.Client
    cache: Path
    first_wait: float = 1.0

    def get(self, download: Download, progress: Progress = silent) -> Path:
        """The file in the cache, which only ever holds files that passed their check."""
        path = self.cache / download.name
        if path.exists() and _is_whole(download, path):
            return path

        def pause(seconds: float) -> None:
            until = time.monotonic() + seconds
            while (left := until - time.monotonic()) > 0:
                progress(0, f"Waiting to try {download.name} again")
                time.sleep(min(left, 0.5))

        retrying = Retrying(
            retry=retry_if_exception_type(_Setback),
            stop=stop_after_attempt(ATTEMPTS),
            wait=self._wait,
            sleep=pause,
            reraise=True,
        )
        self.cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.cache) as folder:
            draft = Path(folder, download.name)
            try:
                retrying(self._attempt, download, draft, progress)
            except _Setback as setback:
                raise Unavailable(
                    f"{download.url} could not be downloaded in {ATTEMPTS} tries: {setback}."
                    " Try again later; what did arrive is kept. Or download the files yourself,"
                    " and use geography import and geography add."
                ) from None
            return draft.replace(path)

    def _wait(self, state: RetryCallState) -> float:
        setback = state.outcome.exception() if state.outcome else None
        asked = setback.seconds if isinstance(setback, _Setback) else 0
        return min(max(asked, self.first_wait * 2.0 ** (state.attempt_number - 1)), _LONGEST_WAIT)

    def _attempt(self, download: Download, draft: Path, progress: Progress) -> None:
        step = f"Downloading {download.name}"
        progress(0, step)
        try:
            with (
                self.client.stream(
                    "GET", download.url, params=download.query, follow_redirects=True
                ) as reply,
                draft.open("wb") as file,
            ):
                _check_status(download, reply)
                size = int(reply.headers.get("Content-Length", 0))
                for piece in reply.iter_bytes():
                    check_unpacked_size(file.tell() + len(piece), download.name, MAX_BYTES)
                    file.write(piece)
                    progress(min(reply.num_bytes_downloaded / size, 1) if size else 0, step)
        except httpx.HTTPError as error:
            raise _Setback(f"the connection failed ({type(error).__name__})") from None
        if not _is_whole(download, draft):
            raise _Setback("what arrived was cut short, or was a web page and not the file")


def _is_whole(download: Download, path: Path) -> bool:
    try:
        download.check(path)
    except VicinageError:
        return False
    return True


def _check_status(download: Download, reply: httpx.Response) -> None:
    if reply.url.path.endswith("_key.html"):
        raise InvalidInput(
            "The Census data API refused the key in VICINAGE_CENSUS_KEY. Activate it from the"
            " Bureau's email or correct it, or leave out the ACS with the no-acs option."
        )
    if reply.status_code in (httpx.codes.NOT_FOUND, httpx.codes.NO_CONTENT):
        raise NotFound(f"The Census Bureau has no {download.url} for this area. Check the year.")
    if reply.status_code != httpx.codes.OK:
        asked = reply.headers.get("Retry-After", "")
        raise _Setback(
            f"the server answered {reply.status_code}", int(asked) if asked.isdecimal() else 0
        )
