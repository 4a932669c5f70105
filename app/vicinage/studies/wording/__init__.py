"""Every string that a respondent reads. The drawing page is built from the same files.

The Spanish is model-translated.
"""

import json
from importlib.resources import files

LANGUAGES = ("en", "es")

WORDING: dict[str, dict[str, str]] = {
    language: json.loads(files(__name__).joinpath(f"{language}.json").read_bytes())
    for language in LANGUAGES
}

STRING_KEYS = frozenset(WORDING["en"])
