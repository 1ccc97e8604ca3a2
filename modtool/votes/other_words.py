"""Commands in words that the rules do not have: "##null", "Abstain", "DOUBLE: Bob". None counts without a ruling."""

import re
from dataclasses import replace

from modtool.markup import Style
from modtool.votes.english import COMMON, LYNCH_VERBS, OTHER_BUSINESS
from modtool.votes.keywords import TO_A_BOT
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import VoteCommand

_SIGN = rf"(?:##|[#/!]|{TO_A_BOT})"
_TICK = r"\[[xX]\]"  # as on a ballot paper
_SIGNED = re.compile(f"{_SIGN}|{_TICK}")
_VERBS = LYNCH_VERBS | {"nominate", "accuse", "hammer"}
_STANDS_ASIDE = r"abstain|abstention|pass|skip|sleep|vtnl|no[ -]?(?:lynch|elim\w*)"
_TAKES_BACK = (
    r"retract|rescind|withdraw|revoke|cancel|remove|nullify|undo|un-?(?:lynch|elim\w*)|uv|unv"
    r"|(?:no|de|null|clear|void|drop|reset|pull|scratch)[ -]?(?:my |that )?vote|not voting"
)
_WITHDRAWAL = re.compile(
    rf"(?i){_SIGN}?(?:I(?:['’]m| am| will|['’]ll)? )?(?:(?P<aside>{_STANDS_ASIDE})|{_TAKES_BACK})(?:ing|n|e?d)?"
    r"(?: (?:my |from )?vot(?:e|ing))?(?: for now| for today| today)?(?:, sorry)?[.!]*"
)
_NAMED_WITHDRAWAL = re.compile(r"(?i)(?:retract|rescind|revoke|withdraw|de-?vote)(?:ing)? (?P<name>\S+(?: \S+)?)")
_MOVE = r"(?:switch|swap|chang|mov)(?:e|ing)? to"
_NAMED_MOVE = re.compile(rf"(?i)(?:{_MOVE}|vtl|{_TICK}(?: lynch:?)?) (?P<name>\S+(?: \S+){{0,2}})")
# Without a sign, these also head a list of reads.
_NOTHING = r"null|none|clear|void|reset"
_ANY_COMMAND = re.compile(
    rf"(?P<sign>{_SIGN})?(?P<word>[^\W_]+(?:[ -][^\W_]+(?= ?:))?)"
    r"(?:(?: ?(?P<colon>:) ?| )(?P<name>\S+(?: \S+){0,3}))?"
)
_SURELY_A_VOTE = re.compile(r"(?i)vote ?\d|double|second")
_MAY_HOLD_SIGNED = re.compile(rf"(?:^|>)\s*+(?:[#/!]#?[^\W\d]|{_TICK}|(?i:@[\w-]{{0,40}}bot\b))")
_MAY_HOLD_MARKED = re.compile(
    r"(?i)>(?<!<br>)\s*+(?:\w++(?:[ -](?!wrote)\w++)? ?:|(?:I\S* (?:am |will )?)?"
    rf"(?:{_STANDS_ASIDE}|{_TAKES_BACK}|{_NOTHING}|(?:un)?(?:{'|'.join(sorted(_VERBS))})|double|vtl|{_MOVE}))"
)


def is_signed(text: str) -> bool:
    """Does it begin as only a command does?"""
    return bool(_SIGNED.match(text))


def may_hold_signed(html: str) -> bool:
    return bool(_MAY_HOLD_SIGNED.search(html))


def may_hold_marked(html: str) -> bool:
    return bool(_MAY_HOLD_MARKED.search(html))


def as_withdrawal(command: VoteCommand) -> VoteCommand | None:
    """One who stands aside may mean No Lynch as well as an unvote."""
    found = _WITHDRAWAL.fullmatch(command.text)
    named = None if found else _NAMED_WITHDRAWAL.fullmatch(command.text)
    if not (found or (named and not _is_other_business(named["name"]))):
        return None
    bare = VoteCommand("unvote", "other", command.text, command.style, command.marked, before=command.before)
    return replace(bare, kind="vote", typed="abstain") if found and found["aside"] else bare


def in_other_words(text: str, style: Style, *, marked: bool, before: str, ends_post: bool) -> VoteCommand | None:
    """`text` is a marked phrase, or an unmarked one that starts its line."""
    signed = is_signed(text)
    if not (marked or signed) or before.rstrip()[-1:].isalnum():
        return None
    command = VoteCommand("unvote", "other", text, style, marked, before=before)
    if withdrawal := as_withdrawal(command):
        return withdrawal
    if moved := _NAMED_MOVE.fullmatch(text.rstrip(".!")):
        return replace(command, kind="vote", form="label", separator=":", typed=moved["name"])
    found = _ANY_COMMAND.fullmatch(text.rstrip(".!"))
    if not found or _is_other_business(found["word"]):
        return None
    word, name, is_command = found["word"].lower(), found["name"], found["sign"] == "##"
    if not name:
        says_nothing = re.fullmatch(_NOTHING, word) and (signed or ends_post)
        return command if is_command or says_nothing else None
    if word.startswith("un") and (signed or word[2:] in _VERBS):
        return command
    sure = is_command or _SURELY_A_VOTE.match(word)
    if not (sure or signed or found["colon"] or word in _VERBS):
        return None
    return replace(command, kind="vote", form="other" if sure else "label", word=word, separator=":", typed=name)


def _is_other_business(word: str) -> bool:
    words = words_of(word)
    return word.isdigit() or not (OTHER_BUSINESS | COMMON).isdisjoint(words)
