"""A page's bytes as text, and whether they are all there."""

import codecs
import re

from modtool.errors import ModtoolError
from modtool.files import decode

MAX_PAGE_BYTES = 20_000_000

_CHARSET = re.compile(r"""(?i)charset ?= ?["']?([\w-]{1,30})""")


def page_text(data: bytes, content_type: str = "") -> str:
    """Bytes that are sound UTF-8 or UTF-16 are that, whatever the page declares: an editor may have saved it anew."""
    try:
        decoded = decode(data, "")
        if decoded.encoding != "cp1252":
            return decoded.text
    except ModtoolError:
        pass  # the page's own word decides
    for label in _CHARSET.findall(content_type + " " + data[:8000].decode("latin-1")):
        try:
            encoding = codecs.lookup(label).name
            if not encoding.startswith(("utf", "ascii", "iso8859-1")) or re.fullmatch(r"iso8859-1\d", encoding):
                return data.decode(encoding, "replace")
        except (LookupError, ValueError):
            continue
    # A stray byte in a UTF-8 page must not garble every name on it.
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return text if sound >= damaged else data.decode("cp1252", "replace")


def is_cut_short(text: str) -> bool:
    if text.lstrip().startswith("{"):
        return not text.rstrip().endswith("}")
    return not re.search(r"(?i)</(?:body|html)\s*>", text)
