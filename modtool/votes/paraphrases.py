"""Votes put in other words: "Changing my vote to Bob", "Retract vote"."""

import re
from dataclasses import replace

from modtool.votes.english import FILLERS, HEDGES, MOVES, WITHDRAWALS
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import VoteCommand

_MOVE, _WITHDRAW = (
    "|".join(sorted(form for form in verbs if not form.endswith(("ed", "s")))) for verbs in (MOVES, WITHDRAWALS)
)
_VERB = re.compile(rf"\b(?:(?P<move>{_MOVE})|{_WITHDRAW}|tak(?:e|ing) back) (?:my )?$", re.IGNORECASE)
_NOUN = re.compile(r"(?:change|switch)\b[: ]*", re.IGNORECASE)  # "Vote change: Bob"
_WHITHER = re.compile(r"(?:^|\s)(?:back )?(?:to|onto)\b[: ]*|\s*(?:[-=]{1,3}>|→)\s*", re.IGNORECASE)


def with_usual_words(command: VoteCommand) -> VoteCommand:
    """The command as it would be with the usual words. Other words before it may make it a mere plan."""
    if command.kind != "vote" or command.form != "proper" or not command.marked or "?" in command.typed:
        return command
    verb, noun = _VERB.search(command.lead), _NOUN.match(command.typed)
    if not (verb or (noun and not command.separator)):
        return command
    lead = set(words_of(command.lead[: verb.start()] if verb else command.lead)) - FILLERS - {"im", "am"}
    if not HEDGES.isdisjoint(lead - {"please"}):
        return command
    plain = replace(command, form="plan" if lead else "slip", lead="", separator=":")
    if verb and not verb["move"]:
        return replace(plain, kind="unvote")
    words = command.typed[noun.end() :] if noun and not verb else command.typed
    *whence, name = _WHITHER.split(words, maxsplit=1)
    return replace(plain, typed=name) if whence or (noun and name) else command
