"""The words of a line in an actions file, for games whose verbs are their own."""

import re
from collections.abc import Iterable, Mapping

from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.submissions.submission import sure_seat

NOTHING = "nothing"
_NOTHING = ("no action", "nothing", "nobody", "no one", "none", "pass", "passes", "skip", "idle")
_FILLERS = "and|then|at|with|to|on|of|for|the|my|own|i|will|do|does|please|cards?|guns?|bullets?|players?"
_GAP = rf"['’]s(?!\w)|(?<!\w)(?:{_FILLERS})(?!\w)|[,;:&+.#!()]"

Word = Seat | str | int


def has_any(text: str, spellings: Iterable[Iterable[str]]) -> bool:
    forms = "|".join(re.escape(form) for words in spellings for word in words for form in (word, _ing(word)))
    return re.search(rf"(?<!\w)(?:{forms})(?:e?d)?(?!\w)", text, re.IGNORECASE) is not None


def _ing(verb: str) -> str:
    doubles = re.fullmatch(r"[^aeiou]+[aeiou][bpt]", verb)  # robbing, swapping, putting
    return f"{verb + verb[-1] if doubles else verb.removesuffix('e')}ing"


def words_of(text: str, game: Game, vocabulary: Mapping[str, Iterable[str]]) -> list[Word]:
    """Players, numbers and the vocabulary's keys, in order. Any other word must be a sure nickname."""
    keys = {spelling: key for key, spellings in {**vocabulary, NOTHING: _NOTHING}.items() for spelling in spellings}
    keys = {**{_ing(word): key for word, key in keys.items() if len(word) > 2}, **keys}
    names = {" ".join(name.split()) for seat in game.state.seats for name in seat.present_names}
    known = "|".join(map(re.escape, sorted({*keys, *names}, key=len, reverse=True)))
    pattern = rf"(?<!\w)(?P<known>{known})(?!\w)|(?<!\w)(?P<number>\d{{1,3}})(?!\w)|{_GAP}|$"
    text, end = " ".join(text.split()), 0
    words: list[Word] = []
    for found in re.finditer(pattern, text, re.IGNORECASE):
        if nickname := text[end : found.start()].strip(" -–@\"'"):
            words.append(sure_seat(nickname, game))
        end, typed = found.end(), (found["known"] or "").casefold()
        # A player may be called Fire or Rob: that is the verb only where the verb stands.
        if typed in keys and not (words and typed in map(str.casefold, names)):
            words.append(keys[typed])
        elif typed:
            words.append(sure_seat(found["known"], game))
        elif found["number"]:
            words.append(int(found["number"]))
    return words
