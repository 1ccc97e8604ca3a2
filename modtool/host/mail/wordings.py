"""Other ways in which moderators put an order. What is read so is always previewed."""

import re
from collections.abc import Iterator

_POST = r"(?:the vote in |the )?(?:post|vote)? ?(#?\d+|https?://\S+)"
_AWAY = r"(?:v/?la|away|absen(?:t|ce)|on (?:holiday|vacation))"
_SAYS = r"(?: (?:says|said|told me)(?: that)? (?:s?he|they))?"
_NOTE_IT = r"(?:[,.;]? (?:so |please )?(?:mark|put|note) (?:him|her|them|it|that)(?: down)?(?: as)?(?: away| v/?la)?)?"
_NICKNAME = r'("[^"]+"|“[^”]+”|\S+)'
_WORDINGS = {
    r"(?:mod-?kill|mod kill|kick|remove|kill) (.+?)(?: from the game)?": r"death \1 cause modkill",
    r"mod-?kill (.+?)(?:,| for| because| since| -) (?!but\b|if\b|unless\b|not\b).+": r"death \1 cause modkill",
    r"(.+?) (?:is|gets) (?:mod-?killed|removed)": r"death \1 cause modkill",
    r"(?:lynch|vote out|eliminate) (.+)": r"death \1 cause lynch",
    r"(.+?) (?:is dead|dies|has died)": r"death \1",
    r"(.+?) (?:shoots|has shot) (.+)": r'shot "\1" "\2"',
    r"(?:mark )?(.+?)(?: is|['’]s| as)? away (?:for|over) the weekend": r"away \1 Sunday",
    rf"{_AWAY}:?(?: for)? (.+)": r"away \1",
    rf"(?:mark|put|note) (.+?) (?:(?:down )?as )?(?:on )?{_AWAY} (.+)": r"away \1 \2",
    rf"(.+?){_SAYS}(?: is| are| will be|['’](?:s|re|ll be)) (?:on )?{_AWAY} (.+?){_NOTE_IT}": r'away "\1" \2',
    r"(.+?) is back": r"away \1 back",
    rf"(?:alias:? |nick(?:name)?:? )?{_NICKNAME} (?:is(?: a nickname for)?|means|=|->) (.+)": r"alias \1 \2",
    rf"(?:alias|nick(?:name)?):? {_NICKNAME} (?:for|to) (.+)": r"alias \1 \2",
    r"nick(?:name)?:? (.+)": r"alias \1",
    rf"(?:count|rule) {_POST} as an unvote": r"ruling \1 unvote",
    rf"(?:count|rule) {_POST} (?:for|as(?: a vote (?:for|on))?) (.+)": r"ruling \1 vote \2",
    rf"{_POST} (?:is|counts as) an unvote": r"ruling \1 unvote",
    rf"{_POST} (?:counts for|(?:is|counts as) a vote (?:for|on)) (.+)": r"ruling \1 vote \2",
    rf"(?:ignore|void|disregard|do ?n['’o]?t count) {_POST}": r"ruling \1 ignore",
    r"ruling:? (?:on )?post (.+)": r"ruling \1",
    r"(.+?) (?:replaces|is replacing|takes over (?:from|for)|subs in for) (.+)": r'replace "\2" "\1"',
    r"(?:sub|swap) (?:out )?(.+?) out for (.+)": r'replace "\1" "\2"',
    r"(?:sub|substitute|swap) (?:in )?(.+?) (?:in )?for (.+)": r'replace "\2" "\1"',
    r"(?:find|get) (?:me )?an? (?:replacement|sub(?:stitute)?) for (.+)|(?:sub|replace) (.+) out": r"replace \1\2",
    r"(?:nudge|poke|send a prod to) (.+)|(?:send|give) (.+) a prod": r"prod \1\2",
    r"(?:reset|clear) (?:the|all|all the)? ?votes": "reset",
    r"lock (?:the )?votes": "lock",
    r"unlock(?: (?:the )?votes)?": "lock off",
}
# With the job that each stands for.
OTHER_FIRST_WORDS = {"modkill": "death", "lynch": "death", "vla": "away", "nickname": "alias", "ignore": "ruling"}


def in_other_words(line: str) -> Iterator[str]:
    """The orders that the line may be another way to put."""
    for pattern, order in _WORDINGS.items():
        found = re.fullmatch(pattern, line.rstrip(".!"), re.IGNORECASE)
        if found and found.expand(order).casefold() != found[0].casefold():
            yield found.expand(order)
