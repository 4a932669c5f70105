"""House numbers as integers that keep their order and parity.

Plain numbers stand for themselves. Hyphenated ones (37-12 in Queens) and grid ones (N84W16301
near Milwaukee) go in series of their own, far enough apart that they never mix.
"""

import re
import zlib

SERIES = 10**9
_HYPHEN = 10**4


def encode(text: str) -> int | None:
    """The integer for a house number; a closing letter, as in 12A, is ignored."""
    found = re.fullmatch(r"([a-z0-9]*[a-z]|[0-9]{1,5}-)?([0-9]{1,8})[a-z]?", text.strip().lower())
    if found is None:
        return None
    prefix, number = found[1], int(found[2])
    if prefix is None:
        return number
    if prefix.endswith("-"):
        return SERIES + int(prefix[:-1]) * _HYPHEN + number if number < _HYPHEN else None
    return (2 + zlib.crc32(prefix.encode())) * SERIES + number


def meanings(text: str) -> list[tuple[str, int, float]]:
    """What a typed number may stand for: each as written properly, encoded, and with its cost."""
    forms = [(text, 0.0)]
    if re.fullmatch(r"\d{3,6}", text):
        forms.append((f"{text[:-2]}-{text[-2:]}", 0.01))
    elif hyphenated := re.fullmatch(r"(\d+)-(\d+)", text):
        # A building that spans 12-14 Main St, or number 12 with unit 14.
        forms += [(text.replace("-", ""), 0.03), (hyphenated[1], 0.02)]
    encoded = ((form.upper(), encode(form), cost) for form, cost in forms)
    return [(form, number, cost) for form, number, cost in encoded if number is not None]
