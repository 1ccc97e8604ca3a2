"""The order that would be understood, for a line that was not. It is only ever suggested."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain

from modtool.app.core.kept import KeptMessage
from modtool.app.record import all_jobs
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.host.core.questions import choice_nearest
from modtool.host.core.situation import HostMove, Question, Situation
from modtool.host.mail import orders, overviews
from modtool.host.mail.command_words import OWN_WORDS, TELL, is_command, is_order
from modtool.host.mail.order_words import as_order, unknown_names
from modtool.host.mail.replying import saying
from modtool.host.mail.wordings import OTHER_FIRST_WORDS
from modtool.submissions.submission import names_a_player

_MOST_WORDS = 30
_EXAMPLES = {
    "pause": "pause", "resume": "resume", "extend": "extend 12 hours", "close": "close day", "end": "close day",
    "start": "start", "status": "status", "help": "help", "undo": "undo", "count": "count", "roles": "roles",
    "tell": "tell Ann: your words", "approve": "approve",
}  # fmt: skip
_DENIAL = re.compile(r"(?i)\b(?:not|never|dont|no(?! lynch))\b|n['’]t\b")
_TELLING_WORDS = {"prod", "away", "vla", "replace", "modkill", "nickname", "alias", "extend", "deadline", "undo"}
_LENGTH = r"(\d{1,3}|an?|one|two|three) ?(?:more |extra )?(h|hrs?|hours?|d|days?|min(?:ute)?s?)\b"
_LOOSELY = {
    rf"(?:\+|\b(?:add|another|give|push|postpone|delay|extension|longer)\b.{{0,40}}?) ?{_LENGTH}": r"extend \1 \2",
    r"\b(?:another|one more|an extra) (hour|day)\b": r"extend 1 \1",
    r"\b(?:end|close)\b.{0,12}\b(?:day|night) ((?:at|on|in|tomorrow)\b.*)": r"deadline \1",
    r"\b(?:cancel|revert|take back)\b.{0,8}\b(extension|replacement|modkill|prod|ruling)\b": r"undo the \1",
    r"\b(?:unpause|continue|carry on|restart the clock)\b": "resume",
    r"\b(?:freeze|hold (?:on|it|the)|on hold|stop (?:the )?(?:game|clock)|^stop$|^hold$)": "pause",
    r"\b(?:close|end|finish|resolve|stop)\b.{0,12}\b(day|night)(?: now| early)?\W*$": r"close \1",
    r"\b(?:move|set|change|make)\b.{0,12}\bdeadline(?: to| for)? (.+)": r"deadline \1",
    r"\b(?:begin|start)\b.{0,8}\bgame\b|\bdeal\b": "start",
    r"\b(?:who(?:'?s| is) (?:alive|left)|what(?:'?s| is) (?:going on|happening)|when(?:'?s| is| does))": "status",
    r"\bwho(?:'?s| has| is)(?:n['’]?t| not)? (?:vot|sent|acted|submit)|"
    r"\bwhat(?:'?s| is) the (?:vote ?)?count": "count",
    r"\b(?:undo|re-?do|re-?run|revert)\b.{0,10}\b(night|dawn|day|lynch)\b": r"undo the \1",
    r"\b(?:that was wrong|mistake|go back|(?:messed|screwed) up)\b": "undo",
}


def begins_like_an_order(line: str) -> bool:
    return _first_word_meant(next(iter(orders.bare(line).split()), ""), cutoff=0.82) is not None


def nearest_order(situation: Situation, line: str) -> str | None:
    """A whole order that the line may have meant."""
    line = orders.bare(line)
    candidates = chain(_as_a_ruling(situation, line), _candidates(situation.game, line))
    tried = (one for one in candidates if one.casefold() != line.casefold())
    return next((one for one in tried if _is_understood(situation, one)), None)


def nearest_example(line: str, game: Game) -> str | None:
    """How the order is written that the line begins like or mentions, with the player whom it names."""
    first, *others = [word.casefold().strip(".,:!?") for word in line.split()[:_MOST_WORDS]] or [""]
    meant = [_first_word_meant(first), *(word for word in others if word in _TELLING_WORDS)]
    word = next(filter(None, meant), "")
    if (job := all_jobs().get(OTHER_FIRST_WORDS.get(word, word))) is None:
        return _EXAMPLES.get(word)
    named, example = _players_in(line, game), dict(job.examples[0])
    if "player" in example and named:
        example["player"] = named[0].name
    return as_order(job, example) if job.name != "deadline" else "deadline in 2 days"


def _players_in(line: str, game: Game) -> list[Seat]:
    """In the order in which they are named."""
    found = {seat: re.search(rf"(?i)(?<!\w){re.escape(seat.name)}(?!\w)", line) for seat in game.state.seats}
    return sorted((seat for seat in found if found[seat]), key=lambda seat: ((one := found[seat]) and one.start()) or 0)


def _as_a_ruling(situation: Situation, line: str) -> Iterator[str]:
    """For a line about a player's vote: the ruling on their latest post that looks like one."""
    named, game = _players_in(line, situation.game), situation.game
    if (
        not (named and re.search(r"(?i)vot(?:e|ing)", line))
        or game.state.phase != "day"
        or game.rules.voting == "private"
    ):
        return
    named.sort(key=lambda seat: not re.search(rf"(?i)(?<!\w){_whose_vote(seat)}", line))
    count = situation.loaded.last_count
    for ballot in [one for one in count.ballots if one.voter == named[0].key][-1:] if count else ():
        target = (
            named[1].name
            if named[1:]
            else next((game.state[key].name for key in ballot.meant if key in game.state.seats_by_key), None)
        )
        if re.search(r"(?i)\bunvot", line):
            yield f"ruling {ballot.post.number} unvote"
        elif re.search(r"(?i)\b(?:ignore|scratch|void|remove|cancel|jok)|(?:n['’]?t|not) count", line):
            yield f"ruling {ballot.post.number} ignore"
        elif target:
            yield f"ruling {ballot.post.number} vote {target}"


def _whose_vote(seat: Seat) -> str:
    name = re.escape(seat.name)
    return rf"(?:{name}(?:['’]?s)? (?:last |latest )?(?:un)?vot|vote (?:by|from|of) {name}(?!\w))"


def _first_word_meant(word: str, cutoff: float = 0.75) -> str | None:
    known = [*all_jobs(), *_EXAMPLES, *OTHER_FIRST_WORDS]
    word = word[:40].casefold().strip(".,:!")
    alike = [one for one in known if one[:1] == word[:1]]  # or "send" would be "end"
    close = get_close_matches(word, alike, n=1, cutoff=cutoff if len(word) > 3 else 1)
    return next(iter(close), next((one for one in known if len(one) > 3 and sorted(one) == sorted(word)), None))


def _candidates(game: Game, line: str) -> Iterator[str]:
    words = line.split()
    yield from _as_words_to_tell(game, line)
    if _DENIAL.search(line) or len(words) > _MOST_WORDS:
        return
    for pattern, order in _LOOSELY.items():
        if found := re.search(pattern, line, re.IGNORECASE):
            yield found.expand(order)
    for start, word in enumerate(words):
        if first := _first_word_meant(word, cutoff=0.85 if start else 0.75):
            for end in range(len(words), start if len(words) <= 3 else start + 1, -1):
                if not _players_in(" ".join(words[end:]), game):
                    yield _with_known_names(game, " ".join([first, *words[start + 1 : end]]).rstrip(".,!"))


def _as_words_to_tell(game: Game, line: str) -> Iterator[str]:
    """For "tell Ann that ..." and "Ann: ...". The second may be a night's line, if it names another player."""
    found = re.fullmatch(r"(?i)(?:(tel+|pm|message|answer|reply to|write to|say to) )?@?(.+)", line)
    words = found[2].split() if found else []
    for length in range(1, min(len(words), 6)):
        typed, rest = " ".join(words[:length]), " ".join(words[length:]).removeprefix("that ").lstrip("-–: ")
        name = typed.rstrip(",:")
        is_addressed = bool(found and found[1]) or (typed != name and not names_a_player(rest, game))
        if is_addressed and (same_name(name) in game.state.known_names or name.casefold() == "the thread"):
            yield f"tell {name}: {rest}"


def _with_known_names(game: Game, line: str) -> str:
    names = {name.casefold(): name for name in game.state.names}
    for typed in unknown_names(line, game):
        if close := get_close_matches(typed.casefold(), names, n=1):
            line = names[close[0]].join(line.rsplit(typed, 1))
    return line


def _is_understood(situation: Situation, line: str) -> bool:
    if TELL.fullmatch(line) or OWN_WORDS.fullmatch(line):
        return line != "approve"
    try:
        orders.order_in(line, situation.game)
    except ModtoolError:
        return False
    return is_command(line) or is_order(situation, line)


def suggestion(order: str) -> str:
    return f'The nearest order is "{order}"'


def not_understood(situation: Situation, message: KeptMessage, why: str, question: Question | None) -> HostMove:
    """Answers with the nearest order, which a "yes" then stands for."""
    line = next(iter(message.own_lines), "")
    meant: str | None
    if question and (number := choice_nearest(question, line)):
        meant, label = str(number), question.options[number - 1].label
        advice = f'The nearest is choice {number} of my question: "{label}". If you mean that, reply "yes".'
    elif meant := nearest_order(situation, line):
        advice = f'{suggestion(meant)}. If you mean that, reply "yes".'
    elif example := nearest_example(line, situation.game):
        advice = f'The nearest order is written like "{example}". Write "help" for the others.'
    else:
        advice = overviews.COMMANDS
    answer = saying(situation, message, f"Nothing was done. {why} {advice}", "not-done")
    return replace(answer, messages_to_store=(replace(message, nearest=meant),) if meant else ())
