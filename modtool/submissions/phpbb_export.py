"""The file that phpBB's "Export this view" makes of an inbox: XML, or CSV with any separator."""

import re
from collections.abc import Callable
from html import unescape

from modtool.errors import ModtoolError
from modtool.phrasebook import phrase
from modtool.submissions.pasted import FiledMessage

_STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d"
# A CSV has no heading. Its columns are subject, sender, date, to, message and bcc.
_AFTER_SENDER = re.compile(rf"([^\w\s\"]|\t){_STAMP}\1\1")
# The same columns, once a spreadsheet has put quotation marks around them or rewritten the date.
_ANY_STAMP = r"\d{4}.\d\d.\d\d[T ][\d:]+ ?(?:Z|[+-][\d:]+)"
_RESAVED = re.compile(rf'([^,;\t]{{1,200}})([,;\t])[^,;\t]{{1,99}}\2 ?"?{_ANY_STAMP}"?\2 ?(?:"")?\2.*\w')
# phpBB writes a message's < > & and " as entities, so none can pass for a tag.
_XML = re.compile(r"^(?:<\?xml[^>\n]*>\s*)?<phpbb>", re.MULTILINE)
_PRIVMSG = re.compile(r"<privmsg>([^<]*(?:<(?!/?privmsg>)[^<]*)*)</privmsg>")
_TAG = re.compile(r"<(subject|sender|date|message)>([^<]*)</\1>")
_FORGEABLE = phrase("night.forgeable-export")


def export_start(text: str) -> int | None:
    """Where an export begins, if the text holds one. The moderator's own lines may stand above it."""
    if xml := _XML.search(text):
        return xml.start()
    if not (first := _AFTER_SENDER.search(text)):
        return None
    start = text.rfind("\n", 0, first.start()) + 1
    # A spreadsheet's row may have a time and an empty cell too, but not in the third and fourth places.
    has_heading = re.search(rf"(?i)(?:time|date|sent)[^\n]*{re.escape(first[1])}", text[:start])
    return start if text.count(first[1], start, first.start()) and not has_heading else None


def refuse_if_resaved(first_line: str, file: str, starts_with_name: Callable[[str], bool]) -> None:
    """Refuses an export that a spreadsheet has changed, since each row's subject would pass for a sender."""
    if (row := _RESAVED.match(first_line)) and not starts_with_name(row[1].strip('"')):
        advice = "Export the inbox again, and give that file without saving it in another program."
        raise ModtoolError(f"{file} looks like phpBB's export, but a spreadsheet has changed it. {advice}")


def exported_messages(text: str, start: int, file: str) -> list[FiledMessage]:
    first = _AFTER_SENDER.search(text, start)
    if first is None or _XML.match(text, start):
        return _from_xml(text, file)
    return _from_csv(text, start, first[1], file)


def _from_xml(text: str, file: str) -> list[FiledMessage]:
    records = list(_PRIVMSG.finditer(text))
    if len(records) != text.count("<privmsg>") or not text.rstrip().endswith("</phpbb>"):
        raise ModtoolError(f"{file} does not end as phpBB's export does. Put your own lines above it, or export again.")
    messages, line, place = [], 1, 0
    for record in records:
        line, place = line + text.count("\n", place, record.start()), record.start()
        tags = {tag: unescape(value) for tag, value in _TAG.findall(record[1])}
        if len(tags) != 4:
            raise ModtoolError(f"{file}, line {line}: this message is not as phpBB writes one. Export the inbox again.")
        messages.append(FiledMessage(line, tags["sender"], tags["date"], tags["subject"], tags["message"]))
    return messages


def _record(separator: str) -> re.Pattern[str]:
    """The pattern of one row. No CSV library will do: one form leaves cells bare, and the other escapes its quotes."""
    sep = re.escape(separator)
    cell = rf'"[^"]*"|[^"\n{sep}]*|&quot;[^\n]{{0,800}}?&quot;'
    body = rf'"[^"]*"|[^"{sep}]*|&quot;[^"]*?&quot;'
    follows = rf"(?=[^\n]{{0,1000}}?{sep}{_STAMP}{sep}{sep})"
    return re.compile(rf"({cell}){sep}({cell}){sep}({_STAMP}){sep}{sep}({body}){sep} *(?:\s*\Z|\n\s*{follows})")


def _from_csv(text: str, place: int, separator: str, file: str) -> list[FiledMessage]:
    record = _record(separator)
    is_forgeable = '"' not in text[place:] and f"{separator * 2}&quot;" in text
    messages, line = [], text.count("\n", 0, place) + 1
    while place < len(text):
        if not (found := record.match(text, place)):
            advice = "Put your own lines above the messages, or export the inbox again as XML."
            raise ModtoolError(f"{file}, line {line}: this is not a message as phpBB exports one. {advice}")
        subject, sender, time, body = map(_unquoted, found.groups())
        messages.append(FiledMessage(line, sender, time, subject, body, caution=_FORGEABLE if is_forgeable else None))
        line, place = line + found[0].count("\n"), found.end()
    return messages


def _unquoted(cell: str) -> str:
    return re.sub(r'(?s)\A"(.*)"\Z', r"\1", unescape(cell))
