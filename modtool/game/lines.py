"""Where each table and key stands in a TOML text, which the parser does not tell."""

import re
from collections import Counter

from modtool.schema import Path, plain_key

_HEADER = re.compile(r"""\s*(\[\[?)\s*["']?([\w .-]+)["']?\s*\]""")
_KEY = re.compile(r"""\s*["']?([\w -]+)["']?\s*=""")


class Lines:
    def __init__(self, text: str) -> None:
        self._lines: dict[Path, int] = {}
        table: Path = ()
        seen: Counter[Path] = Counter()
        open_quote = None
        for number, line in enumerate(text.split("\n"), 1):
            line = line.strip()
            if open_quote:
                open_quote = None if open_quote in line else open_quote
            elif header := _HEADER.match(line):
                name = tuple(map(plain_key, header[2].split(".")))
                table = (*name, seen[name]) if header[1] == "[[" else name
                seen[name] += 1
                self._lines.setdefault(name, number)
                self._lines[table] = number
            elif key := _KEY.match(line[:200]):
                self._lines[(*table, plain_key(key[1]))] = number
                open_quote = next((quote for quote in ('"""', "'''") if line.count(quote) == 1), None)

    def __getitem__(self, path: Path) -> int:
        """The line of the path, or of the nearest table around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)
