"""The moderator's own words for a player or the thread: a reply to a forward, or "tell Ann: ..."."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outgoing import Outgoing
from modtool.app.mail import passed_on
from modtool.app.mail.passed_on import PassedOn
from modtool.errors import ModtoolError, did_you_mean
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.host.core.situation import HostMove, Question, Situation
from modtool.host.mail import forwards
from modtool.host.mail.command_words import CHOICE, DEADLINE, OWN_WORDS, TELL, entries_among, is_command_or_order
from modtool.host.mail.nearest import begins_like_an_order
from modtool.host.mail.orders import WaitingOrder, bare
from modtool.host.mail.replying import if_it_must_wait, left_for_approval, reply
from modtool.night.actors import actors_of
from modtool.roles.knowledge import title_of
from modtool.roles.seats import team_of
from modtool.submissions.clauses import HiddenNames
from modtool.submissions.submission import moderator_names
from modtool.venues.read_back import letters

MAX_RECIPIENTS = 50

_THREAD = re.compile(r"(?i)(?:the )?thread|every(?:one|body)|all|the players")
_BETWEEN_NAMES = re.compile(r"(?i) *[,&] *(?:and )?| and ")
_ALSO = re.compile(r"(?i)^(?:(?:oh|and|also|then|now|btw|p\.?s)\b\W*){1,4}")
_SIDES = {"mafia", "scum", "town", "wolf", "wolves", "villager", "partner", "partners", "guilty", "innocent"}


class Told(NamedTuple):
    to: str | None  # None for the thread
    words: str
    text: Outgoing
    doubt: str | None  # why the moderator is asked first


def replied_to(situation: Situation, message: KeptMessage) -> PassedOn | None:
    """What the forward held that this PM replies to."""
    number = passed_on.number_in(message.subject)
    return next((one for one in passed_on.all_passed_on(situation.opened) if one.number == number), None)


def told_in(situation: Situation, message: KeptMessage) -> list[Told]:
    """The texts that a moderator's PM asks for. None if it is for the host itself."""
    lines = message.own_lines
    if lines and TELL.fullmatch(lines[0]):
        return list(_by_name(situation, message))
    if not lines or passed_on.number_in(message.subject) is None or _is_for_the_host(situation, lines[0]):
        return []
    if (asked := replied_to(situation, message)) is None:
        raise ModtoolError(
            'I have no record of the PM that you reply to. To answer it, write "tell NAME: " and your words.'
        )
    return [_reply(situation, message, asked)]


def _is_for_the_host(situation: Situation, line: str) -> bool:
    if DEADLINE.fullmatch(bare(line)) and re.search(r"(?i)\bdeadline is\b", line):  # it answers "when is it?"
        return False
    return bool(
        OWN_WORDS.fullmatch(bare(line)) or is_command_or_order(situation, line) or entries_among(situation, [line])
    )


def _reply(situation: Situation, message: KeptMessage, asked: PassedOn) -> Told:
    forwards = (one.body for one in situation.receipts if one.subject.endswith(passed_on.subject_of(asked)))
    forward = {letters(line) for body in forwards for line in body.split("\n")}
    lines = message.own_lines
    words, to = message.with_addresses("\n".join(lines)), None if asked.post else asked.sender
    doubt = _doubt(situation, message, lines, to)
    if earlier := passed_on.answers_to(asked, situation.receipts):
        doubt = f"That has been answered already:\n{situation.as_shown(earlier[-1])}"
    elif begins_like_an_order(lines[0]) or lines[0].isdigit() or len(forward & set(map(letters, lines))) > 1:
        doubt = "It may be meant for me."
    return Told(to and asked.where, words, passed_on.answer(situation.opened, asked, words, message.id), doubt)


def _by_name(situation: Situation, message: KeptMessage) -> Iterator[Told]:
    """Each "tell" takes the lines up to the next."""
    opened, parts = situation.opened, list[tuple[str, list[str]]]()
    for line in message.own_lines:
        if found := TELL.fullmatch(line):
            parts.append((found["to"].strip(), [found["words"].strip()] if found["words"].strip() else []))
        else:
            parts[-1][1].append(line)
    if sum(len(_BETWEEN_NAMES.split(named)) for named, _ in parts) > MAX_RECIPIENTS:
        raise ModtoolError(f"One PM can have me write to at most {MAX_RECIPIENTS} people.")
    waiting = passed_on.still_waiting(opened)
    for named, lines in parts:
        if not (words := message.with_addresses("\n".join(lines))):
            raise ModtoolError(f'There are no words for {named}. Write them after the colon: "tell {named}: ..."')
        for to in _recipients(situation, named):
            if to is None:
                text = passed_on.to_the_thread(opened, words, None, message.id)
                yield Told(None, words, text, "Everybody will read it.")
            else:
                theirs = [one for one in waiting if one.where == to]  # of several, it is not known which this answers
                text = passed_on.to_a_player(opened, to, words, theirs if len(theirs) == 1 else [], message.id)
                is_a_team = same_name(to) not in same_name(named) and bool(_team_called(situation.game, named))
                doubt = "It goes to a whole team." if is_a_team else _doubt(situation, message, lines, to)
                doubt = doubt if situation.game.state.seats or theirs else "Nobody has a seat yet, so check the name."
                yield Told(to, words, text, doubt)


def _recipients(situation: Situation, named: str) -> list[str | None]:
    """Only exact names will do. A former holder's means that person, and not their seat."""
    seats, askers = situation.game.state.seats, passed_on.all_passed_on(situation.opened)
    former = (name for seat in seats for name in seat.replaced)
    others = (*(one.sender for one in askers), *situation.game.reserves, *situation.game.spectators, *former)
    people = {name: name for name in others}
    people |= {name: seat.name for seat in seats if not seat.replaced for name in seat.present_names}
    people |= {seat.name: seat.name for seat in seats}
    known = {same_name(typed): name for typed, name in people.items()}
    if (whole := same_name(named.strip('@"“” '))) in known:
        return [known[whole]]
    if _THREAD.fullmatch(named):
        return [None]
    if members := _team_called(situation.game, named):
        return [*members]
    if not seats and not did_you_mean(named, people):  # who has signed up is not in the game file yet
        return [named.strip('@"“” ')]
    names = [name.strip('@"“” ') for name in _BETWEEN_NAMES.split(named)]
    for name in (name for name in names if same_name(name) not in known):
        advice = did_you_mean(name, people) or ' Name a player in full, or write "tell the thread: ...".'
        raise ModtoolError(f'"{name}" is not a player.{advice}')
    return list(dict.fromkeys(known[same_name(name)] for name in names))


def _team_called(game: Game, named: str) -> list[str]:
    """The living members of a team other than the town."""
    wanted = re.sub(r"^the ", "", named.casefold()).replace("scum", "mafia")
    teams = ((seat.name, team_of(game, seat)) for seat in game.state.living)
    return [name for name, team in teams if team not in (None, "town") and wanted == team]


def _doubt(situation: Situation, message: KeptMessage, lines: list[str], to: str | None) -> str | None:
    game, words = situation.game, " ".join(lines)
    others = (game.state.known_names | moderator_names(game)) - {same_name(to or "")}
    is_anothers = any(":" in line and same_name(line.partition(":")[0]) in others for line in lines)
    colleagues = (name for name in game.moderators if same_name(name) != same_name(message.sender))
    is_anothers |= any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words) for name in colleagues)
    later = [*re.split(r"(?<=[.!?]) +", lines[0])[1:], *lines[1:]]
    if is_anothers or any(is_command_or_order(situation, _ALSO.sub("", one)) for one in later):
        return "Some of it may be meant for me, or for somebody else."
    return "It may tell of a role." if _may_tell_a_role(game, words, to) else None


def _may_tell_a_role(game: Game, words: str, to: str | None) -> bool:
    """True for a word of a role or a side in the thread or beside another player, and for a player with their power."""
    if not game.state.has_roles or game.state.phase == "over":
        return False
    names, own = HiddenNames(game, None), game.state.seat_held_by(to or "")
    named = [game.state[key] for key in names.players_in(names.hide(words)) if not own or key != own.key]
    said = {form for word in re.findall(r"\w+", words.casefold()) for form in (word, word.removesuffix("s"))}
    titles = " ".join(title_of(game, seat) or "" for seat in game.state.seats)
    if (to is None or named) and said & {*_SIDES, *re.findall(r"\w{3,}", titles.casefold())}:
        return True
    actors = actors_of(game)
    # In the thread, an answer about a power tells on whoever asked.
    holders = [actors[seat.key] for seat in (named if to else game.state.living) if seat.key in actors]
    verbs = {verb[:5] for actor in holders for ability in actor.abilities for verb in (ability.verb, *ability.words)}
    return any(word[:5] in verbs or word[:4] in verbs for word in said)


def what_is_sent(told: list[Told]) -> str:
    return f"your words are on their way to {', '.join(dict.fromkeys(one.to or 'the thread' for one in told))}"


def preview(situation: Situation, message: KeptMessage) -> WaitingOrder | None:
    if not (told := told_in(situation, message)):
        return None
    if message.period != situation.period:
        raise ModtoolError("The phase in which you wrote it is over.")
    texts = [f"To {one.to or 'the thread'}:\n{one.words}" for one in told]
    doubts = dict.fromkeys(filter(None, (one.doubt for one in told)))
    details = "\n\n".join(["\n".join(["I have not sent this yet.", *doubts]), *texts])
    move = situation.sending(what_is_sent(told), [one.text for one in told])
    return WaitingOrder(move, lambda: details, shown=texts, may_decide=False)


def sending(situation: Situation, message: KeptMessage, told: list[Told], question: Question | None) -> HostMove:
    """Sends the moderator's words, or leaves them to wait for approval."""
    if question and question.options and CHOICE.fullmatch(message.own_lines[0]):
        to = told[0].to or "the thread"
        how = f'To answer my question, reply to its own PM. To send that on, write "tell {to}: ...".'
        raise ModtoolError(f"That replies to words that I passed on. {how}")
    if any(one.doubt for one in told):
        return left_for_approval(situation, message, if_it_must_wait(question, may_decide=False))
    asked = replied_to(situation, message)
    order = asked and not passed_on.is_granted(situation.game, asked) and forwards.order_of(asked)
    said = [f"Done: {what_is_sent(told)}."]
    said += ['What they ask for is not recorded. For that, reply "approve" to the same PM as before.'] if order else []
    if asked and not asked.post and not order and situation.game.state.takes_night_actions:
        said.append(f'That enters no action. For one, write such as "{asked.sender}: protect NAME".')
    texts = [*(one.text for one in told), reply(situation, message, "\n".join(said))]
    return situation.sending("the moderator's words are passed on", texts).for_message(message)
