"""Random secrets, and the digests under which they are stored."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(32)


def new_id() -> str:
    return secrets.token_hex(8)


def digest(token: str) -> bytes:
    """A fast hash is enough: a token has 256 random bits, so it cannot be guessed."""
    return hashlib.sha256(token.encode()).digest()
