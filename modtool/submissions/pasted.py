"""Messages copied from a forum's page with their headers -> who sent each, when, and its text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from modtool.phrasebook import Phrase
from modtool.submissions.sent_times import CLOCK

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}"
_DATE = (
    rf"(?:(?:{_WEEKDAY},? )?(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? {_MONTH})(?:,? '?\d{{2,4}})?"
    rf"|\d{{1,4}}[./-]\d\d?[./-]\d{{2,4}}|today|yesterday|{_WEEKDAY}(?= at))"
)
_AGO = r"(?:less than )?(?:\d\d?|an?|one) (?:second|minute|moment|hour|day)s? ago|\d\d?[mhd]|just now"
_WHEN = re.compile(rf"(?:{_DATE}(?:,? (?:at )?(?:{CLOCK.pattern})(?: [A-Z]{{2,4}})?)?|{CLOCK.pattern}|{_AGO})", re.I)
_FIELD = re.compile(r"(from|sent|date|to|recipients?|bcc|cc|subject): ?(.*)", re.IGNORECASE)
_BYLINE = re.compile(r"(?:by )?(.{1,60}?) (?:[—–»-] ?)(.{2,50})")  # Discord's, and a post's on phpBB
_SMF = re.compile(r"(?:« ?)?Sent to: .* on: (.*?)(?: ?»)?")
_PROFILE = re.compile(r"(?:posts|threads|joined|reputation|location|contact|gender|messages|karma):.*", re.IGNORECASE)
_BUTTONS = re.compile(
    r"(?:(?:report|reply|quote|like|share|top|delete|forward|bookmark|send reply|reply to all|logged|email|pm|find"
    r"|rate|website|pages ?\d+"
    r"|(?:delete|quote|report) (?:private )?message|(?:previous|next) pm) ?)+",
    re.IGNORECASE,
)
_PROFILE_LINES = 10  # between a name and the date, at most


@dataclass(frozen=True)
class FiledMessage:
    """A message as a file has it."""

    line: int
    sender: str
    time: str
    subject: str = ""
    text: str = ""
    is_threaded: bool = False  # from a conversation, which runs from oldest to newest
    caution: Phrase | None = None
    layout: str = ""  # the kind of header that it was pasted with


_Header = tuple[FiledMessage, int]  # a message without its text, and the index of the line where that starts


def pasted_messages(lines: list[str], is_member: Callable[[str], bool]) -> list[FiledMessage]:
    """The messages, each running to the next header. `is_member` knows the players and the moderators."""
    lines = [" ".join(line.split()) for line in lines]
    headers = list(_headers(lines, is_member))
    ends = [message.line - 1 for message, _ in headers[1:]] + [len(lines)]
    return [replace(one, text=_body(lines[start:end])) for (one, start), end in zip(headers, ends, strict=False)]


def _headers(lines: list[str], is_member: Callable[[str], bool]) -> Iterator[_Header]:
    index = floor = depth = 0
    while index < len(lines):
        header = None if depth > 0 else _fields(lines, index, floor) or _dated(lines, index, floor, is_member)
        if header:
            yield header
            index = floor = header[1]
        else:
            depth = max(0, depth + lines[index].lower().count("[quote") - lines[index].lower().count("[/quote"))
            index += 1


def _fields(lines: list[str], index: int, floor: int) -> _Header | None:
    """Reads a header of phpBB's "Sent:" and "From:" under the subject, or the same lines of an e-mail."""
    fields, end = {}, index
    while end < len(lines) and (field := _FIELD.fullmatch(lines[end])) and field[1].lower() not in fields:
        fields[field[1].lower()] = field[2]
        end += 1
    if "from" not in fields:
        return None
    # The subject stands above, with the message's buttons between on the page itself.
    above = [n for n in range(max(floor, index - 5), index) if not _BUTTONS.fullmatch(lines[n])][-1:]
    is_phpbb = lines[index].lower().startswith("sent") and "subject" not in fields
    start = above[0] if is_phpbb and above and lines[above[0]] and _may_be_subject(lines, above[0], floor) else index
    subject = fields.get("subject", lines[start] if start < index else "")
    start = _profile_start(lines, start, floor, fields["from"])
    time = fields.get("sent", fields.get("date", ""))
    return FiledMessage(start + 1, fields["from"], time, subject, layout=" ".join(fields)), end


def _profile_start(lines: list[str], end: int, floor: int, name: str) -> int:
    """Where the sender's profile begins, if it was copied along; else `end`."""
    named = [index for index in range(max(floor, end - _PROFILE_LINES), end) if lines[index] == name][-1:]
    between = lines[named[0] + 1 : end] if named else []
    return named[0] if any(map(_PROFILE.fullmatch, between)) and _is_profile(between) else end


def _may_be_subject(lines: list[str], index: int, floor: int) -> bool:
    """Whether a line may be a subject: not if it is all that the message above says, or the moderator's."""
    return any(lines[floor:index]) if floor else not re.match(r"(?!re:)[^:]{1,40}: ", lines[index], re.IGNORECASE)


def _dated(lines: list[str], index: int, floor: int, is_member: Callable[[str], bool]) -> _Header | None:
    """Reads a header of the other layouts: a name, perhaps a profile, and a date."""
    line = lines[index]
    byline = _BYLINE.fullmatch(line)
    if byline and _WHEN.fullmatch(byline[2]) and (is_member(byline[1]) or " — " in line):
        return FiledMessage(index + 1, byline[1], byline[2], is_threaded=True, layout="byline"), index + 1
    smf = _SMF.fullmatch(line)
    if not smf and not _WHEN.fullmatch(line):
        return None
    above = range(index - 1, max(floor, index - _PROFILE_LINES) - 1, -1)
    name = next((n for n in above if is_member(lines[n])), None)
    is_mybb = not smf and any(after.startswith("To: ") for after in lines[index + 1 : index + 2])
    if name is None or not _is_profile(lines[name + 1 : index - bool(smf)]):
        # Somebody else's message must not pass for more of the one above.
        is_header = smf or is_mybb or floor
        return (FiledMessage(index + 1, "", ""), index + 1) if is_header else None
    if smf:
        return FiledMessage(name + 1, lines[name], smf[1], lines[index - 1], layout="smf"), index + 1
    if not is_mybb:
        return FiledMessage(name + 1, lines[name], line, is_threaded=True, layout="profile"), index + 1
    start = name - 1 if name > floor and lines[name - 1] and _may_be_subject(lines, name - 1, floor) else name
    subject = lines[start] if start < name else ""
    return FiledMessage(start + 1, lines[name], line, subject, layout="mybb"), index + 2


def _is_profile(lines: list[str]) -> bool:
    """Whether the lines are only a rank, and counts such as "Posts: 212". If not, the name above was a signature."""
    others = [line for line in lines if re.search(r"\w", line) and not _PROFILE.fullmatch(line)]
    others = [
        line for line in others if line.lower() not in ("online", "offline", "logged", "administrator", "moderator")
    ]
    return len(others) <= 1 and ("" not in lines[:1] or any(map(_PROFILE.fullmatch, lines)))


def _body(lines: list[str]) -> str:
    while lines and (not lines[-1] or _BUTTONS.fullmatch(lines[-1])):
        lines = lines[:-1]
    return "\n".join(lines)
