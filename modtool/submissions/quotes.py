"""A message's own words, apart from what it quotes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_QUOTE_TAG = re.compile(r"\[(/?)quote(?:[= ](?:\"[^\"\n]{0,80}\"|[^\]\n]){0,200}?)?\]", re.IGNORECASE)
_STRUCK_OUT = re.compile(r"\[(s|strike|del)\].{0,500}?\[/\1\]|~~.{1,500}?~~", re.IGNORECASE | re.DOTALL)
FORMATTING = re.compile(
    r"\[/?(?:b|i|u|colou?r|size|font|code|center|list|spoiler|highlight|\*)(?:=[^\]\n]{0,40})?\]"
    r"|</?(?:b|i|u|em|strong)>|\*\*|`",
    re.IGNORECASE,
)
# How phpBB, MyBB, XenForo and SMF head a quote on the page. Once copied, nothing shows where it ends.
_QUOTE_HEAD = re.compile(
    r"(?P<author>.{1,60}?) (?:wrote|said):(?: ?↑)?(?P<dated> ?\(?.{0,30}\d:\d\d.{0,12}$)?(?P<rest>.*)"
    r"|Quote from: (?P<quoted>.{1,60}?)(?: on .{0,40})?",
    re.IGNORECASE,
)
_TO_THE_PLAYER = re.compile(r"(?i:\b(?<!thank )(?<!see )(?<!hope )your?\b)|\b(?:PLAYER|NAME|TARGET)\b")
_BY_THE_PLAYER = re.compile(r"\b(?:i|my|me|actually|instead)\b", re.IGNORECASE)


@dataclass(frozen=True)
class SortedWords:
    own: str
    quoted: str
    is_guess: bool  # some of `quoted` may be the sender's own
    problem: str | None = None


def sorted_words(text: str, is_moderator: Callable[[str], bool]) -> SortedWords:
    untagged, tagged, is_closed = _split_at_tags(text)
    lines = [" ".join(line.split()) for line in FORMATTING.sub("", _STRUCK_OUT.sub("", untagged)).split("\n")]
    marked = [line.lstrip("> ") for line in lines if _is_marked(line)]
    lines = ["" if _is_marked(line) else line for line in lines]
    own, copied, is_clear = _split_at_head(lines, is_moderator)
    quoted = "\n".join([FORMATTING.sub("", tagged), *marked, *copied]).strip()
    problem = None if is_closed and is_clear else "it is not clear where its quote ends"
    return SortedWords("\n".join(filter(None, own)), quoted, bool(copied), problem)


def unmarked(line: str) -> str:
    """The line without its formatting and the tags of a quote."""
    return FORMATTING.sub("", _QUOTE_TAG.sub("", line))


def _is_marked(line: str) -> bool:
    return line.startswith(">") and not re.match(r">[:._]", line)  # ">:)" is a face


def _split_at_tags(text: str) -> tuple[str, str, bool]:
    """What is outside [quote] tags, what is inside, and whether the tags pair up."""
    outside: list[str] = []
    inside: list[str] = []
    depth, end, is_paired = 0, 0, True
    for tag in _QUOTE_TAG.finditer(text):
        (inside if depth else outside).append(text[end : tag.start()])
        is_paired = is_paired and not (tag[1] and depth == 0)
        depth, end = max(0, depth + (-1 if tag[1] else 1)), tag.end()
    (inside if depth else outside).append(text[end:])
    return "\n".join(outside), "\n".join(inside), is_paired and depth == 0


def _split_at_head(lines: list[str], is_moderator: Callable[[str], bool]) -> tuple[list[str], list[str], bool]:
    """The sender's lines, those of a quote that was copied from the page, and whether that division is safe."""
    heads = [(index, head) for index, line in enumerate(lines) if (head := _QUOTE_HEAD.fullmatch(line))]
    if not heads:
        return lines, [], True
    start, head = heads[0]
    above, below = lines[:start], [(head["rest"] or "").strip(), *lines[start + 1 :]]
    while below and not below[0]:
        below.pop(0)
    if is_moderator(head["author"] or head["quoted"]):
        end = _end_of_moderators_words(below)
        return [*above, *below[end:]], below[:end], len(heads) == 1
    end = below.index("") if "" in below else 1
    # A player's quoted words look just like the sender's, so only the plainest layouts are trusted.
    rest = [line for line in below[end:] if line]
    is_plain = not rest if any(above) else "" not in "\n".join(below[end:]).strip().split("\n")
    return [*above, *rest], below[:end], len(heads) == 1 and is_plain and ("" in below or len(rest) <= 1)


def _end_of_moderators_words(lines: list[str]) -> int:
    """Where a quoted role PM ends: after the last line that speaks to its player."""
    spoken_to = [n for n, line in enumerate(lines) if _TO_THE_PLAYER.search(line) and not _BY_THE_PLAYER.search(line)]
    return max(spoken_to, default=0) + 1
