"""Votes put in other words: "Changing my vote to Bob", "Retract vote", "Lynch Bob"."""

import re
from dataclasses import replace

from modtool.votes.english import FILLERS, HEDGES
from modtool.votes.pieces import Command
from modtool.votes.spelling import words_of

_MOVE = r"(?:chang|mov)(?:e|ing)|(?:switch|shift)(?:ing)?|swap(?:ping)?"
_WITHDRAW = r"(?:retract|withdraw|rescind)(?:ing)?|(?:remov|revok)(?:e|ing)|cancel(?:l?ing)?|tak(?:e|ing) back"
_VERB = re.compile(rf"\b(?:(?P<move>{_MOVE})|{_WITHDRAW}) (?:my )?$", re.IGNORECASE)
_NOUN = re.compile(r"(?:change|switch)\b[: ]*", re.IGNORECASE)  # "Vote change: Bob"
_WHITHER = re.compile(r"(?:^|\s)(?:back )?(?:to|onto)\b[: ]*|\s*(?:[-=]{1,3}>|→)\s*", re.IGNORECASE)
_LYNCH = re.compile(r"[#/]*(?:lynch:? (?P<name>\S+(?: \S+){0,2})|no[ -]?(?:lynch|elim\w*)[.!]*)", re.IGNORECASE)


def plainly(command: Command) -> Command:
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


def lynch_target(marked: str) -> str | None:
    """Whom a marked phrase without the keyword calls to lynch."""
    found = _LYNCH.fullmatch(marked)
    return found and (found["name"] or found[0].lstrip("#/"))
