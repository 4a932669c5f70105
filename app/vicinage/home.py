"""The folder that holds a local stack's state, and how commands find the stack through it."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from vicinage.errors import Unavailable


def home_folder() -> Path:
    return Path(os.environ.get("VICINAGE_HOME") or "~/.local/share/vicinage").expanduser().resolve()


@dataclass(frozen=True)
class LocalStack:
    """The address of the stack that `vicinage up` started, and an administrator's key to it."""

    url: str
    key: str

    def save(self, home: Path) -> None:
        draft = home / "stack.json.new"
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(self)))
        draft.replace(home / "stack.json")

    @classmethod
    def load(cls, home: Path) -> "LocalStack":
        try:
            return cls(**json.loads((home / "stack.json").read_text()))
        except FileNotFoundError:
            raise Unavailable(
                f"No stack has been started under {home}. Run `vicinage up`, or set VICINAGE_URL"
                " and VICINAGE_KEY to reach one elsewhere."
            ) from None
