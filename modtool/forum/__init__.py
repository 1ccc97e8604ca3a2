"""A URL or a file in, a thread's posts out. Each kind of source imports only what it needs."""

import re
from pathlib import Path

from modtool.errors import ModtoolError
from modtool.files import read_bytes
from modtool.forum import jsonl
from modtool.forum.reading import Reading
from modtool.posts import Thread

__all__ = ["Reading", "blank_compose_url", "compose_url", "is_url", "known_engine", "read_thread"]


def is_url(source: str) -> bool:
    return source.lstrip().lower().startswith(("http://", "https://"))


def read_thread(source: str, reading: Reading = Reading()) -> Thread:  # noqa: B008
    """The posts of a URL, a saved page, a folder of saved pages or a .jsonl file: all that are needed, or an error."""
    if is_url(source):
        from modtool.forum.live import read_live

        return read_live(source, reading)
    path = Path(source)
    if re.match(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}/.", source) and not Path(path.parts[0]).exists():
        raise ModtoolError(f"There is no file {source}. If it is a web address, put https:// in front of it.")
    if _holds_lines(path):
        return jsonl.read_lines(path, reading)
    from modtool.forum.saved import read_saved

    return read_saved(path, reading)


def _holds_lines(path: Path) -> bool:
    try:
        if path.is_dir():
            return False
    except OSError:
        return True  # reading it will say what is wrong
    return path.suffix.lower() in (".jsonl", ".ndjson") or jsonl.looks_like(read_bytes(path, jsonl.MAX_FILE_BYTES))


def known_engine(source: str) -> str | None:
    """The forum's engine, as far as it can be told without the network."""
    try:
        if not is_url(source):
            return read_thread(source, Reading(allow_gaps=True)).engine
        from modtool.forum import addresses, store

        url = addresses.checked(source)
        if kept := store.load(url)[0]:
            return kept.engine.name
        engine = addresses.engine_by_shape(url)
    except ModtoolError:
        return None
    return engine.name if engine else None


def compose_url(engine: str | None, thread_url: str, recipient: str) -> str | None:
    """The forum's page for a new PM to `recipient`; None where the engine cannot address one by name."""
    from modtool.forum.addresses import compose_page

    return compose_page(engine, thread_url, recipient)


def blank_compose_url(engine: str | None, thread_url: str) -> str | None:
    """The forum's page for a new PM, addressed to nobody."""
    from modtool.forum.addresses import compose_page

    return compose_page(engine, thread_url, None)
