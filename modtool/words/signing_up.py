"""What one post or PM says about its author's place in the game. Only what is accounted for word by word is sure."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from modtool.words.agreeing import agrees, confirms, mentions_confirming
from modtool.words.endings import forms_of
from modtool.words.small_talk import MAX_CLAUSE, PlainClause, has_reservation, is_small_talk, sentences_in, words_of

SignupKind = Literal["in", "out", "reserve", "spectate"]


def _forms(verbs: str) -> str:
    return "|".join(sorted(forms_of(verbs)))


_I_AM = r"(?:im |i am )"
_I_WILL = r"(?:ill|i will|(?:id|i would) (?:like|love) to|i want to)"
_I_MUST = rf"(?:{_I_WILL}(?: have to| need to)?|(?:i |im )?(?:have to|need to|must|gotta|going to have to))"
_HERE = r"(?:this(?: one| game)?|the (?:game|list))"
_AS = r"(?:(?:only|just|as|to|for|be|an?) ){0,4}"
_JOIN = r"(?:pre-? ?)?(?:i+n+|join|sign(?:-? ?(?:up|in))?|enter|play)"
_LEAVE = rf"o+u+t+|un-?(?:in|join|sign)|sign-? ?out|(?:{_forms('leave quit withdraw drop')})(?:-? ?out)?"
_RESERVE = r"(?:reserve|replacement|replace|substitute|sub|back-? ?up|alt(?:ernate)?)s?(?: only)?"
_SPECTATE = rf"(?:{_forms('tag spectate watch')}|spectator|spec(?:cy)?)(?: only)?"
_IN = (
    rf"{_I_AM}(?:so |also |totally |definitely )?(?:in|down|game)|(?:count|deal|pencil) me in|(?:put me (?:in|down))"
    rf"|add me|sign me up|{_I_AM}?(?:joining|signing up)|{_I_WILL} (?:play|join|sign up)"
)
_OUT = (
    rf"{_I_AM}out|count me out|(?:remove|drop|withdraw|unsign) me|take me (?:off|out)|i (?:withdraw|quit)"
    rf"|{_I_AM}?(?:withdrawing|(?:dropping|pulling|backing) out)|{_I_MUST} (?:withdraw|(?:drop|pull|back) out|out)"
    r"|(?:i )?(?:cant|cannot|can no longer|wont be able to) play"
)
_LEAD = r"(?:(?:ok|okay|yes|yeah|sure|oh|then|and|so|but|please|well|sorry|unfortunately|sadly) ){0,4}"
_TAIL = (
    r"(?: (?:please|pls|too|as well|again|then|for sure|of course|after all|any ?more|sorry|to play|lol"
    rf"|as (?:a )?player|(?:for |of |from |on )?{_HERE})){{0,4}}"
    r"(?: (?P<cheer>(?:sounds|looks|thanks|thank|hype|yay|woo|woot|lets|cant wait|good luck|haha)\b.*))?"
)


def _whole(words: dict[SignupKind, str]) -> dict[SignupKind, re.Pattern[str]]:
    return {kind: re.compile(f"{_LEAD}(?:{pattern}){_TAIL}") for kind, pattern in words.items()}


_PLAIN = _whole(
    {
        "in": rf"in+|{_IN}",
        "out": rf"out|{_OUT}",
        "reserve": rf"(?:{_JOIN}|{_IN})(?: but)? {_AS}{_RESERVE}",
        "spectate": rf"(?:{_JOIN}|{_IN})(?: but)? {_AS}{_SPECTATE}|(?:{_I_AM}|{_I_WILL} )?(?:just )?spectat(?:e|ing)",
    }
)
_SIGNED = _whole({"in": _JOIN, "out": _LEAVE, "reserve": rf"{_RESERVE}(?: in)?", "spectate": _SPECTATE})
# These say nothing alone. Beside an /in or an /out they complete it.
_BESIDE = {
    "in": _whole({"reserve": f"{_AS}{_RESERVE}", "spectate": f"{_AS}{_SPECTATE}"}),
    "out": _whole({"out": rf"{_I_AM}?(?:so )?sorry(?: all| everyone)?|apologies|(?:i )?(?:cant|cannot) make it|bye"}),
}

_WIDE_NET = re.compile(
    rf"^(?:in+|out|1)\b|\b(?:in+|out|me|same|ditto)$|\b(?:{_IN}|{_OUT}|me too|me please|interested|seat|spot|slot|room"
    rf"|{_forms('sign join play enter reserve replace spectate withdraw')}|sign-?ups?|replacement|sub)\b"
)
_UNSPACED = re.compile(f"in|out|{_IN}|{_OUT}".replace(" ", ""))
_ANOTHER_PLACE = re.compile(
    r"^(?:as|for|to|only|just|but)\b|\b(?:if|unless|kidding|jk|nvm|never ?mind|next|other|another|large|mini"
    rf"|(?:co-?)?(?:{_forms('mod host')}|moderat\w+|gm)|{_RESERVE}|{_SPECTATE}|{_LEAVE})\b"
)
_ABOUT_LEAVING = re.compile(rf"\b(?:{_LEAVE}|{_OUT}|{_RESERVE}|replac\w+|seat|spot|slot|cant|cannot|busy|sorry)\b")
_AS_A_TAG = re.compile(r"(?i)[\[<]/?(in|out|join|sign|leave|quit|confirm)[\]>]")
_UNSAID = re.compile(r"(?im)\[(?:s|strike|del|quote)\b|~~|^>")  # markup that the forum left as typed


@dataclass(frozen=True)
class SignupReading:
    kind: SignupKind | None = None  # if it is not sure, what is taken until the moderator has looked
    confirms: bool = False
    is_sure: bool = True


def read_words(text: str, names: Collection[str], *, is_watched: bool, is_dealt: bool) -> SignupReading:
    """What the words say of signing up. With `is_watched`, all but small talk is doubted; "got it" needs `is_dealt`."""
    sentences = list(sentences_in(_AS_A_TAG.sub(r" /\1 ", text)))
    clauses = [clause for sentence in sentences for clause in sentence]
    commands = {clause: kind for clause in clauses if (kind := _kind_of(clause))}
    beside = _BESIDE.get(next(reversed(commands.values()), ""), {})
    added = {clause: kind for clause in clauses if clause not in commands and (kind := _matched(clause, beside))}
    agreed = [clause for clause in clauses if agrees(clause)]
    accounted = {*commands, *added, *agreed}
    others = {clause for clause in clauses if clause not in accounted and not is_small_talk(clause, names)}
    may_confirm = any(is_dealt or mentions_confirming(clause) for clause in agreed)
    is_confirmed = may_confirm and confirms(text)
    if _UNSAID.search(text) and accounted:
        return SignupReading(is_sure=False)
    if not commands:
        is_caught = bool(others) and (is_watched or any(map(is_in_the_net, clauses)))
        return SignupReading(None, is_confirmed, is_sure=not is_caught and may_confirm == is_confirmed)
    last, kind = next((clause, commands[clause]) for clause in reversed(clauses) if clause in commands)
    sentence = next(sentence for sentence in reversed(sentences) if last in sentence)
    rivals = {commands[clause] for clause in (sentence if last.is_signed else clauses) if clause in commands}
    if len(rivals) > 1 or len(set(added.values())) > 1 or (kind == "out" and is_confirmed):
        return SignupReading(is_sure=False)
    kind = next(iter(added.values()), kind)
    if not others:
        return SignupReading(kind, is_confirmed)
    return SignupReading(kind if _is_likely(last, kind, sentence, others) else None, is_confirmed, is_sure=False)


def is_in_the_net(clause: PlainClause) -> bool:
    """Whether it might be a sign-up or a withdrawal, from anyone."""
    is_command = clause.is_signed or mentions_confirming(clause)
    return is_command or bool(_WIDE_NET.search(clause.words) or _UNSPACED.fullmatch(clause.words.replace(" ", "")))


def mentions_leaving(text: str) -> bool:
    """Whether a word for it is there, whatever stands beside it."""
    return bool(_ABOUT_LEAVING.search(words_of(text)))


def _kind_of(clause: PlainClause) -> SignupKind | None:
    return _matched(clause, _PLAIN) or (_matched(clause, _SIGNED) if clause.is_signed else None)


def _matched(clause: PlainClause, patterns: dict[SignupKind, re.Pattern[str]]) -> SignupKind | None:
    if clause.is_asked or clause.is_cited or len(clause.words) > MAX_CLAUSE:
        return None
    for kind, pattern in patterns.items():
        found = pattern.fullmatch(clause.words)
        if found and (not found["cheer"] or is_small_talk(replace(clause, words=found["cheer"], is_signed=False))):
            return kind
    return None


def _is_likely(command: PlainClause, kind: SignupKind, sentence: list[PlainClause], others: set[PlainClause]) -> bool:
    """Whether the words that are not accounted for seem to be only a remark."""
    if not (command.is_signed or (kind != "out" and " " in command.words)):
        return False
    if any(clause.runs_on or has_reservation(clause) for clause in sentence if clause in others):
        return False
    if kind == "out":
        return not any(clause.is_signed or has_reservation(clause) for clause in others)
    return not any(clause.is_signed or _ANOTHER_PLACE.search(clause.words) for clause in others)
