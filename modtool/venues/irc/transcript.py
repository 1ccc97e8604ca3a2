"""The channel's lines as a thread file, which every command reads like a forum's."""

from dataclasses import dataclass
from datetime import datetime
from html import escape
from pathlib import Path

from modtool.files import write_file
from modtool.posts import Post, Thread
from modtool.venues.forum.reading.jsonl import to_lines


@dataclass
class Transcript:
    path: Path
    length: int = 0

    @classmethod
    def resumed(cls, path: Path) -> "Transcript":
        """Open a transcript to add to. A line that a crash cut short is dropped."""
        stored = path.read_bytes() if path.exists() else b""
        whole = stored[: stored.rfind(b"\n") + 1]
        if whole != stored:
            write_file(path, whole)
        return cls(path, whole.count(b"\n"))

    def add(self, author: str, text: str, time: datetime) -> None:
        self.length += 1
        post = Post(self.length, str(self.length), author, time, escape(text, quote=False))
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in to_lines(Thread((post,), "")))
