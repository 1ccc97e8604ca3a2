"""The words for confirming a role, and for being done with a phase."""

import re
from collections.abc import Callable, Collection

from modtool.words.courtesy import HELLO, INTERJECTION, MODERATOR, PLEASE, THANKS
from modtool.words.endings import forms_of
from modtool.words.small_talk import MAX_CLAUSE, PlainClause, has_reservation, is_small_talk, sentences_in

NamesRole = Callable[[str], bool]  # whether a clause's words are the name of its sender's role

_I = r"(?:(?:i|we)(?:'?m|'?re|'?ve| am| are| have)? )?"
_CONFIRM = rf"(?:hereby )?(?:{'|'.join(sorted(forms_of('confirm')))}|confirmation)"
_ROLE = r"(?:of )?(?:(?:my|the|your) )?(?:role pm|role|pm)"
_DONE = r"(?:all )?(?:done|finished|ready)"
_SEEN = r"acknowledged?|received|understood"

# Each is a whole clause. "Got it" does not end a phase, and "I'm done" does not confirm a role.
DONE = rf"{_I}(?:{_DONE}(?: for (?:today|tonight|the (?:day|night)))?|{_CONFIRM})"
_CONFIRMATION = (
    rf"{_I}(?:(?:{_CONFIRM}|{_SEEN}|got|read|understand)(?: and (?:{_SEEN}|{_CONFIRM}))?(?: it| that| receipt| {_ROLE})"
    rf"|(?:(?:got|read) and )?(?:{_SEEN}|{_CONFIRM})|ready(?: to (?:go|play|start))?)|i understand"
    rf"|role(?: pm)? (?:{_SEEN}|confirmed)|roger(?: that)?|copy that"
)
AGREEMENT = f"{_CONFIRMATION}|{DONE}"

_BEFORE = rf"(?:(?:and|so|yes|yeah|yep|just|{INTERJECTION}|{HELLO}|{MODERATOR}) ){{0,4}}"
_AFTER = rf"(?: (?:here|now|too|again|{PLEASE}|{THANKS}|{MODERATOR})){{0,3}}"
_IS_DONE = re.compile(rf"{_BEFORE}(?:{PLEASE} )?(?:{DONE}){_AFTER}")
_AGREES = re.compile(rf"{_BEFORE}(?:{_CONFIRMATION}){_AFTER}")
_IS_IN = re.compile(r"(?:im |i am )?in")
_DISOWNING = r"(?:(?:that|it|this) ?(?:s|is|was)? ?)?(?:not|nt) (?:mine|me|from me|(?:meant )?for the game)"
_STEM = re.compile(r"\bc ?o ?[nm] ?f ?[ier]{1,2} ?m")


def agrees(clause: PlainClause) -> bool:
    """Whether the clause is nothing but a confirmation."""
    is_plain = len(clause.words) <= MAX_CLAUSE and not (clause.is_asked or clause.is_cited)
    return is_plain and bool(_AGREES.fullmatch(clause.words))


def mentions_confirming(clause: PlainClause) -> bool:
    return bool(_STEM.search(clause.words))


def speaks_of_confirming(text: str) -> bool:
    """Whether the words for it are there, whatever stands beside them."""
    return any(agrees(clause) or mentions_confirming(clause) for sentence in sentences_in(text) for clause in sentence)


def confirms(text: str, names_role: NamesRole = lambda words: False) -> bool:
    """Whether a sender's own words confirm their role, in a sentence with no question, "but" or "if"."""
    for sentence in sentences_in(text):
        others = _other_clauses(sentence, names_role)
        is_asked = any(clause.is_asked for clause in sentence)
        if len(others) < len(sentence) and not is_asked and not any(map(has_reservation, others)):
            return True
    return False


def only_confirms(text: str, names_role: NamesRole = lambda words: False, names: Collection[str] = ()) -> bool:
    """Whether they confirm, and all else in them is small talk."""
    others = (clause for sentence in sentences_in(text) for clause in _other_clauses(sentence, names_role))
    return confirms(text, names_role) and all(is_small_talk(clause, names) for clause in others)


def _other_clauses(sentence: list[PlainClause], names_role: NamesRole) -> list[PlainClause]:
    return [one for one in sentence if not (agrees(one) or _IS_IN.fullmatch(one.words) or names_role(one.words))]


def says_done(text: str) -> bool:
    """Whether a sender's own words say that they are done with the phase, and nothing more."""
    clauses = [clause for sentence in sentences_in(text) for clause in sentence]
    others = [clause for clause in clauses if not _IS_DONE.fullmatch(clause.words[:MAX_CLAUSE])]
    is_asked = any(clause.is_asked for clause in clauses)
    return len(others) < len(clauses) and not is_asked and all(_is_courtesy(clause) for clause in others)


def _is_courtesy(clause: PlainClause) -> bool:
    return is_small_talk(clause) and not re.search(r"\b(?:almost|nearly|soon|when|will|should|hope\w*)\b", clause.words)


def disowns(text: str) -> bool:
    """Whether it says only that an e-mail in their name was not meant for the game."""
    words = " ".join(re.findall(r"\w+", text.casefold().replace("'", "").replace("’", "")))
    return bool(re.fullmatch(rf"(?:no |nope |sorry )*{_DISOWNING}(?: sorry| {THANKS})*", words))
