"""In a paste, a header that a player typed into their message looks like the start of another player's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.phrasebook import phrase
from modtool.submissions.pasted import FiledMessage
from modtool.submissions.submission import Submission


def with_suspicions(
    pasted: Sequence[Submission], messages: Sequence[FiledMessage], typed: Sequence[Submission]
) -> Iterator[Submission]:
    """Asks about a header unlike the first, and points out a perfect one where it matters most."""
    sent = Counter(one.seat for one in (*typed, *pasted))
    yield from pasted[:1]
    for above, one, message in zip(pasted, pasted[1:], messages[1:], strict=False):
        if one.seat is None or one.seat == above.seat:
            yield one
            continue
        is_odd = message.layout != messages[0].layout
        has_another = sent[one.seat] > 1
        about = {"origin": one.origin.title, "sender": one.sender, "above": above.sender}
        if is_odd and (has_another or not message.time or not above.text):
            yield replace(one, question=one.question or phrase("night.odd-header", **about))
        elif is_odd or has_another:
            yield replace(one, caution=phrase("night.check-sender", **about))
        else:
            yield one
