"""The words of a line in an actions file, for games whose verbs are their own."""

import re
from collections.abc import Callable, Iterable, Mapping

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.open_night import OpenNight
from modtool.submissions.clauses import Grammar
from modtool.submissions.submission import Submission, sure_seat
from modtool.submissions.wording import OrdersFound
from modtool.words.endings import has_any, verb_pattern
from modtool.words.passing import PASS

NOTHING = "nothing"
# These join an order's words, so none but "the" can begin it.
_FILLERS = "and|then|at|with|to|on|of|for|my|own|please|cards?|guns?|bullets?|players?"
_GAP = rf"['’]s(?!\w)|(?<!\w)(?:the|(?P<filler>{_FILLERS}))(?!\w)|[,;:&+.#!()]"

Word = Seat | str | int
Spellings = Mapping[str, Iterable[str]]


def wording_in_time(
    tonight: OpenNight, submission: Submission, seat: Seat, read: Callable[[str], object], verbs: Spellings
) -> OrdersFound:
    """The orders in a submission, each of which `read` can take. Raises for one that is unclear or late."""
    spellings = [word for words in verbs.values() for word in words]
    wording = tonight.wording(submission, seat, Grammar(read, lambda text: has_any(text, spellings)))
    tonight.require_in_time(submission, seat)
    return wording


def words_of(text: str, game: Game, verbs: Spellings, others: Spellings) -> list[Word]:
    """Players, numbers, and the keys of the verbs and other words, in order. All else must be a sure nickname."""
    spelt = [("pass", PASS, NOTHING)]
    spelt += [(word, verb_pattern(word), key) for key, words in verbs.items() for word in words]
    spelt += [(word, re.escape(word), key) for key, words in others.items() for word in words]
    names = {" ".join(name.split()) for seat in game.state.seats for name in seat.present_names}
    longest_first = sorted([*spelt, *((name, re.escape(name), "") for name in names)], key=lambda one: -len(one[0]))
    known = "|".join(form for _, form, _ in longest_first)
    pattern = rf"(?<!\w)(?P<known>{known})(?!\w)|(?<!\w)(?P<number>\d{{1,3}})(?!\w)|{_GAP}|$"
    text, end = " ".join(text.split()), 0
    words: list[Word] = []
    for found in re.finditer(pattern, text, re.IGNORECASE):
        if nickname := text[end : found.start()].strip(" -–@\"'"):
            words.append(sure_seat(nickname, game))
        end, typed = found.end(), found["known"] or ""
        key = next((key for _, form, key in spelt if typed and re.fullmatch(form, typed, re.IGNORECASE)), None)
        # A player may be called Fire or Rob: that is the verb only where the verb stands.
        if key is not None and not (words and typed.casefold() in map(str.casefold, names)):
            words.append(key)
        elif typed:
            words.append(sure_seat(typed, game))
        elif found["number"]:
            words.append(int(found["number"]))
        elif found["filler"] and not words:
            raise ModtoolError(f'it has no verb before "{found["filler"]}"')
        elif found[0].casefold() in ("and", "&") and found.end() == len(text):
            raise ModtoolError("it breaks off")
    return words
