"""What the headers of a web page and of an e-mail have in common."""

from email.utils import mktime_tz, parsedate_tz


def header_seconds(date: str) -> int | None:
    """A date such as "Mon, 4 Jan 2027 15:00:00 GMT", in seconds since 1970."""
    parsed = parsedate_tz(date)
    return mktime_tz(parsed) if parsed and 1970 < parsed[0] < 3000 else None


def one_line(text: str) -> str:
    """The words on one line, without any character that cannot be seen."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
