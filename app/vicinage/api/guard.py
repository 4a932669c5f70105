"""Refuses oversized or malformed bodies before a route sees them, and sets safe headers."""

from pydantic_core import from_json
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vicinage.api.errors import reply
from vicinage.errors import InvalidInput, TooLarge, VicinageError

MAX_BODY_BYTES = 4 * 1024**2
UPLOAD_PATH = "/api/v1/files"
"""The one route that streams its body, under a limit of its own."""

_DEFAULT_HEADERS = {
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-store",
    b"content-security-policy": b"default-src 'none'; frame-ancestors 'none'",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                present = {name for name, _ in message["headers"]}
                missing = [pair for pair in _DEFAULT_HEADERS.items() if pair[0] not in present]
                message["headers"] = [*message["headers"], *missing]
            await send(message)

        if scope["method"] in ("GET", "HEAD") or scope["path"] == UPLOAD_PATH:
            return await self.app(scope, receive, send_safely)
        try:
            unread = [await _checked_body(scope, receive)]
        except ClientDisconnect:
            return None
        except VicinageError as error:
            return await reply(error)(scope, receive, send_safely)

        async def replay() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        return await self.app(scope, replay, send_safely)


async def _checked_body(scope: Scope, receive: Receive) -> bytes:
    too_large = TooLarge(f"A request may hold {MAX_BODY_BYTES >> 20} MiB. Upload tables as files.")
    if int(Headers(scope=scope).get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in Request(scope, receive).stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    try:
        # Stricter than the parser behind the routes: no NaN, half surrogates or 200-deep nesting.
        from_json(body or b"null", allow_inf_nan=False)
    except ValueError as error:
        raise InvalidInput(f"The body is not valid JSON: {error}.") from None
    return bytes(body)
