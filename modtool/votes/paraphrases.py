"""Votes put in other words: "Changing my vote to Bob", "Retract vote", "Lynch Bob"."""

import re
from dataclasses import replace

from modtool.votes.english import FILLERS, HEDGES
from modtool.votes.keywords import ADDRESS
from modtool.votes.other_words import as_withdrawal, is_signed
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import VoteCommand

_MOVE = r"(?:chang|mov)(?:e|ing)|(?:switch|shift)(?:ing)?|swap(?:ping)?"
_WITHDRAW = r"(?:retract|withdraw|rescind)(?:ing)?|(?:remov|revok)(?:e|ing)|cancel(?:l?ing)?|tak(?:e|ing) back"
_VERB = re.compile(rf"\b(?:(?P<move>{_MOVE})|{_WITHDRAW}) (?:my )?$", re.IGNORECASE)
_NOUN = re.compile(r"(?:change|switch)\b[: ]*", re.IGNORECASE)  # "Vote change: Bob"
_WHITHER = re.compile(r"(?:^|\s)(?:back )?(?:to|onto)\b[: ]*|\s*(?:[-=]{1,3}>|→)\s*", re.IGNORECASE)
_WHERE_IT_IS = re.compile(r"(?i)(?:(?:now )?(?:goes|moves|is going) (?:to|on)|is now on) (?P<name>.+)")
_LYNCH = re.compile(r"[#/]*(?:lynch:? (?P<name>\S+(?: \S+){0,2})|no[ -]?(?:lynch|elim\w*)[.!]*)", re.IGNORECASE)


def with_usual_words(command: VoteCommand) -> VoteCommand:
    """The command as it would be with the usual words."""
    if command.form == "proper" and ADDRESS.match(command.lead) and not (command.marked and command.separator):
        return replace(command, form="addressed", lead="")
    usual = _moved_or_withdrawn(command)
    if usual is not command or not (command.form and command.lead):
        return usual
    withdrawal = (command.marked or is_signed(command.lead)) and as_withdrawal(command)
    return withdrawal or _told_of(command)


def _told_of(command: VoteCommand) -> VoteCommand:
    """As in "My vote goes to Bob", "Taking my vote off Bob" and "Self-vote". Each takes a ruling."""
    if command.kind != "vote" or command.form != "proper" or not command.marked or "?" in command.typed:
        return command
    lead, unsure = " ".join(words_of(command.lead)), replace(command, form="plan", lead="", separator=":")
    if lead == "my" and (found := _WHERE_IT_IS.fullmatch(command.typed)):
        return replace(unsure, typed=found["name"])
    if lead in ("taking my", "im taking my", "i take my") and words_of(command.typed)[:1] == ["off"]:
        return replace(unsure, kind="unvote", typed="")
    return replace(unsure, typed="myself") if lead == "self" and not words_of(command.typed) else command


def _moved_or_withdrawn(command: VoteCommand) -> VoteCommand:
    """Other words before it may make it a mere plan."""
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
