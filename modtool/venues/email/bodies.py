"""An e-mail's bytes -> the lines that its reader sees, and what a bounce says."""

import re
from dataclasses import dataclass
from email import message_from_bytes
from email.message import Message

import webencodings
from bs4 import UnicodeDammit

from modtool.markup import marked_text
from modtool.venues.email.servers import said

MAX_PARTS = 200  # of one mail, which is far more than any mail program makes
_REASONS = (  # the most telling first
    r"(?mi)^Diagnostic-Code:(?: *\w+;)?(.*(?:\n[ \t].*){0,5})",
    r"(?<![\w.=-])([45]\d\d[ -][45]\.\d.*)",
    r"(?m)^<?[^\s@]{1,64}@[\w.-]{1,255}>?: (.*)",
    r"(?mi)^(Status:.*)",
)
_TITLE = re.compile(r"(?i)<title>[^<]{0,1000}+</title>")
_SIGNATURE = re.compile(r"""(?i)(?=<\w+\s[^<>]{0,200}?(?:class|id)=["']?[\w -]{0,40}signature)""")
_INDENT = re.compile(
    r"(?is)<blockquote\s[^<>]{0,200}border: ?none[^<>]{0,200}>((?:(?!<blockquote).){0,2000}?)</blockquote>"
)
_OLD_QUOTE = re.compile(r"""(?i)<(?:hr|div)\s[^<>]{0,200}?id=["']?(?:x_)*(?:divRplyFwdMsg|stopSpelling)""")


@dataclass(frozen=True)
class Body:
    lines: list[str]  # what is marked as quoted, or struck out, begins with ">"
    has_attachment: bool = False
    is_plain: bool = False  # so its lines may be broken at the margin


def body_of(mail: bytes) -> Body:
    """Where there are two versions it takes the HTML, since only that shows what its writer has struck out."""
    if mail.lower().count(b"content-type:") > MAX_PARTS:  # the library recurses at each
        return Body([], has_attachment=True)
    parts = _shown_parts(message_from_bytes(mail))
    texts = [part for part in parts if _is_text(part)]
    lines = [line for part in texts for line in _lines(part)]
    return Body(lines, len(texts) < len(parts), all(part.get_content_subtype() == "plain" for part in texts))


def why_it_bounced(mail: bytes) -> str | None:
    """The reason in a report from the mail system. None if it only tells of a delay, or of a delivery."""
    text = mail.decode(errors="replace")
    actions = {action.lower() for action in re.findall(r"(?mi)^Action: *(\w+)", text)}
    subject = "".join(re.findall(r"(?mi)^Subject:.*", text)[:1])
    if "failed" not in actions and (actions or re.search(r"(?i)delay|warning|success|still being", subject)):
        return None
    reasons = (found[1] for pattern in _REASONS if (found := re.search(pattern, text)))
    return said(next(reasons, ""))


def _shown_parts(part: Message) -> list[Message]:
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return [part]
    inner = [_shown_parts(one) for one in part.get_payload() if isinstance(one, Message)]
    if part.get_content_subtype() != "alternative":
        return [one for parts in inner for one in parts]
    readable = [parts for parts in inner if any(_is_text(one) and one.get_payload() for one in parts)]
    return readable[-1] if readable else []


def _is_text(part: Message) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and part.get_content_disposition() != "attachment"


def _lines(part: Message) -> list[str]:
    data, named = part.get_payload(decode=True), part.get_content_charset() or ""
    # By a browser's table, as mail programs do: it reads "iso-8859-1" as Windows does.
    encoding = None if named == "us-ascii" else webencodings.lookup(named)
    tried = [encoding.codec_info.name if encoding else "utf-8", "utf-8", "cp1252"]
    text = (UnicodeDammit(data, tried).unicode_markup if isinstance(data, bytes) else "") or ""
    if part.get_content_subtype() == "html":
        return _lines_of_html(text)
    text = text.replace("\r\n", "\n")
    if str(part.get_param("format", "")).lower() == "flowed":
        space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        text = re.sub(r"(?m)^(?!-- $|>)(.*) \n(?!>|$)", rf"\1{space}", text)
    return text.split("\n")


def _lines_of_html(html: str) -> list[str]:
    has_signature = _SIGNATURE.search(html)
    html = _SIGNATURE.sub("<p>--</p>", _TITLE.sub("", _INDENT.sub(r"<div>\1</div>", html)))
    lines = marked_text(_OLD_QUOTE.sub(r"<p>--- Original ---</p>\g<0>", html)).split("\n")
    return ["-- " if line == "--" and has_signature else line for line in lines if line]
