"""What has been handed to the provider lately. SMTP cannot be asked that afterwards, so it is written down first."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from modtool.files import write_file

FORMAT = 1
NEWEST_KEPT = 100


@dataclass(frozen=True)
class Sending:
    """The fields are the stored format."""

    link: str
    text: str  # its digest
    message_id: str
    time: float
    is_taken: bool = False  # the provider has said so


@dataclass(frozen=True)
class Sendings:
    """One game's. They are kept with the login, so that an old copy of the game's folder does not take them back."""

    path: Path

    def read(self) -> list[Sending] | None:
        """None if they are lost or damaged."""
        try:
            stored = json.loads(self.path.read_bytes())
            return [Sending(**one) for one in stored["sendings"]] if stored["format"] == FORMAT else None
        except FileNotFoundError:
            return []
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def note(self, sending: Sending) -> None:
        self._write([*self._without(sending), sending][-NEWEST_KEPT:])

    def strike(self, sending: Sending) -> None:
        self._write(self._without(sending))

    def _without(self, sending: Sending) -> list[Sending]:
        return [one for one in self.read() or () if one.link != sending.link]

    def _write(self, sendings: list[Sending]) -> None:
        write_file(self.path, json.dumps({"format": FORMAT, "sendings": list(map(asdict, sendings))}).encode())
