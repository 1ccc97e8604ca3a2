"""In a paste, a header that a player typed into their message looks like the start of another player's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.submissions.pasted import FiledMessage
from modtool.submissions.submission import Submission


def with_suspicions(
    pasted: Sequence[Submission], messages: Sequence[FiledMessage], typed: Sequence[Submission]
) -> Iterator[Submission]:
    """A header unlike those above it is asked about. A perfect one can only be pointed out, where it matters most."""
    sent = Counter(one.seat for one in (*typed, *pasted))
    yield from pasted[:1]
    for above, one, message in zip(pasted, pasted[1:], messages[1:], strict=False):
        if one.seat is None or one.seat == above.seat:
            yield one
            continue
        is_odd = message.layout != messages[0].layout
        has_another = sent[one.seat] > 1
        doubt = f"{one.origin.title} could be a part of the one above it, which {above.sender} wrote."
        if is_odd and (has_another or not message.time or not above.text):
            advice = (
                f'If {one.sender} did send it, put its words on a line "{one.sender}: ..." at the top, and remove it.'
            )
            yield replace(one, question=one.question or f"{doubt} Its header is unlike the first. {advice}")
        elif is_odd or has_another:
            yield replace(one, caution=f"{doubt} Check in your inbox that {one.sender} sent it.")
        else:
            yield one
