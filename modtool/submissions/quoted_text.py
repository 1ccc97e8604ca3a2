"""Words in quotation marks on a line of actions, which are kept exactly. A mark among them is written twice."""

import re

_OPENING = re.compile(r'[:：] ?(["“])')
# A pair of marks that opens after a space, as in "say "no" to him", needs no doubling.
_CLOSED = re.compile(r'"(?:""|(?<= )"[^"\s][^"]*"(?=.*")|[^"])*+"|“(?:“[^“”]*”|[^“”])*+”|["“][^"“”]*["”]')
_AT_RISK = re.compile(r"#|//|\*\*|`|\[")


def quoted(words: str) -> str:
    return '"' + words.replace('"', '""') + '"'


def quoted_if_needed(words: str) -> str:
    """Quotes the moderator's own words only if a part of them could pass for a comment or formatting."""
    return quoted(words) if _AT_RISK.search(words) else words


def unquoted(text: str) -> str:
    """The inverse of `quoted`. Any other text stays as it is."""
    if not _CLOSED.fullmatch(text):
        return text
    return text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]


def unquoted_if_needed(text: str) -> str:
    return unquoted(text) if _AT_RISK.search(text) else text


def quoted_part(line: str) -> str:
    """The first text in quotation marks that follows a colon, with its marks. Empty if there is none."""
    opening = _OPENING.search(line)
    if not opening:
        return ""
    rest = line[opening.start(1) :]
    closed = _CLOSED.match(rest)
    if closed and len(re.findall('["“”]', rest[closed.end() :])) % 2 == 0:
        return closed[0]
    # A lone mark inside, as in "5" tall # or so", leaves the line's last mark as the closing one.
    return rest if len(rest) > 1 and rest.endswith(('"', "”")) else closed[0] if closed else ""
