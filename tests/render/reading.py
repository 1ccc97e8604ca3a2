"""What a player would stumble over in a text."""

import re
from collections import Counter

_ENGLISH = r"e-mail|sign-ups?|jack-of-all-trades|\d+-shot|(?:odd|even)-night|face-up"


def codes_in(text):
    """Words that are joined as only a file's codes are, such as not-town and center.1."""
    joined = re.findall(r"\b(?:[a-z]+(?:[-_][a-z0-9]+)+|[A-Za-z]+\.[a-z0-9]+)\b", re.sub(r"https?://\S+", "", text))
    return [word for word in joined if not re.fullmatch(_ENGLISH, word)]


def repeats_in(text):
    """Sentences that stand twice, or twice in one line of a list. Each line of a list is about something else."""
    lines = text.splitlines()
    listed = [line for line in lines if re.match(r"- |\w[\w ]*: |.* They were: ", line)]
    passages = ["\n".join(line for line in lines if line not in listed), *listed]
    counts = (Counter(re.findall(r"[A-Z][^.!?\n]* [^.!?\n]*[.!?]", passage)) for passage in passages)
    return [sentence for count in counts for sentence in count if count[sentence] > 1]
