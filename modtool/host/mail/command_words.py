"""Telling what each line of a moderator's PM is: a choice, a command, an order or a line for the night."""

import re
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.host.core.situation import Situation
from modtool.host.mail import orders
from modtool.host.mail.orders import REPLACEMENT, bare
from modtool.host.setup.signup_list import LISTING
from modtool.submissions.lines import read_submissions
from modtool.submissions.phrases import CHANGE, TAKE_BACK
from modtool.submissions.submission import Submission, names_a_player
from modtool.votes.names import match_name

_COURTESY = r"(?:\W+(?:yes|ok(?:ay)?|thanks?(?: you)?|thx|ty|please|pls|cheers))*\W*"
CHOICE = re.compile(rf"(?i)\W*(?:(?:choice|option|answer) )?(\d{{1,3}}){_COURTESY}")
_YES = r"(?:approved?(?: it| that)?|yes|yeah|yep|(?:do|send|post) it|go ahead)"
_PRAISE = r"(?:sure|(?:looks|sounds) (?:good|right)|lgtm)"  # it may only acknowledge some other PM
_NO = r"(?:no|nope|nah|never ?mind|nvm|(?:leave|drop|forget) it|(?:cancel|don['’]?t(?: do)?)(?: it| that)?)"
APPROVAL = re.compile(
    rf"(?i)\W*(?:ok(?:ay)?\W+(?=[adglpsy]))?(?:(?P<firm>(?:{_PRAISE}\W+)?{_YES}(?:\W+(?:{_YES}|{_PRAISE})){{0,2}})"
    rf"|(?P<praise>{_PRAISE})|ok(?:ay)?|go){_COURTESY}"
)
REFUSAL = re.compile(rf"(?i)\W*{_NO}(?:\W+(?:{_NO}|wait|sorry|thanks|thank you)){{0,4}}\W*")
TAKING_BACK = re.compile(r"(?i)\W*(?:take (?:it |that )?back|withdraw|leave out)\b:?(.*)")
PAUSE = re.compile(r"(?i)\W*(pause|resume)(?: (?:it|the (?:game|clock|day|night)))?(?: now)?\W*")
TELL = re.compile(r"(?i)(?:please )?tell (?P<to>[^:]{1,500}):(?!//)(?P<words>.*)")
UNDO = re.compile(
    r"(?i)\W*(?:undo|revert|roll ?back|take back(?= (?:the|that) \w))"
    r"(?: (?:it|that|this|(?:(?:the|that|this|my) )?(?:last )?(?:step|one|order|([\w-]+))))?\W*"
)
STATUS = re.compile(r"(?i)\W*(?:status|(roles|secrets))\W*")
HELP = re.compile(r"(?i)\W*(?:help|commands|orders)\W*")
COUNT = re.compile(
    r"(?i)\W*(?:(post)|show(?: me)?|send(?: me)?)? ?(?:the |an? )?(?:(?:vote ?)?count|vc|tally|actions)\W*"
)
_THE_REST = r"(?: [\w'’ ]{0,30})?\W*"
# Questions that one of those answers. To show it changes nothing, so it needs no "yes" first.
ASKING_FOR = {
    "status": re.compile(
        r"(?i)(?:who(?:['’]?s| is| has)(?:n['’]?t| not| still| yet to)? (?:alive|left|confirm(?:ed)?)"
        r"|(?:has|did|have) (?:every(?:one|body)|they all) confirm(?:ed)?|what(?:['’]?s| is) (?:the status|going on)"
        r"|when(?:['’]?s| is| does) (?:the )?(?:deadline|day end|night end)"
        rf"|how (?:long|much time)(?: is)? left){_THE_REST}"
    ),
    "count": re.compile(
        r"(?i)(?:what(?:['’]?s| is| are) the (?:(?:vote ?)?count|votes|tally|(?:night )?actions)"
        r"|who(?:['’]?s| is| has)(?:n['’]?t| not)? (?:voted|voting|sent|acted|submitted)"
        rf"|(?:are|is) (?:all (?:the )?(?:night )?actions|every(?:one|body|thing)) in){_THE_REST}"
    ),
}
OWN_WORDS = re.compile("(?i)" + "|".join(one.pattern.removeprefix("(?i)") for one in (STATUS, HELP, COUNT)))
EXTENSION = re.compile(r"(?i)\W*extend(?: (?:it|the \w+))?(?: by| for)?(?: another(?= \d))? \+?(.+?)\W*")
DEADLINE = re.compile(r"(?i)\W*deadline:? (?:is )?(.+?)\W*")
CLOSING = re.compile(r"(?i)\W*(close|end|start)(?: (?:the )?(day|night|phase|round|sign-?ups))?(?: now| early)?\W*")
_DENIAL = r"^\W*(?:no|not|nah|don['’]?t|do not|stop|hold|but)\b"
_GOING_BACK = re.compile(rf"(?i){_DENIAL}|\b(?:{CHANGE.pattern}|{TAKE_BACK.pattern})")


def may_go_back(line: str) -> bool:
    """True if the line may take back or change what was written above it."""
    return bool(_GOING_BACK.search(line))


def is_choice(line: str) -> bool:
    return bool(CHOICE.fullmatch(line) or APPROVAL.fullmatch(line) or REFUSAL.fullmatch(line))


def is_command(line: str) -> bool:
    commands = (PAUSE, EXTENSION, DEADLINE, REPLACEMENT, CLOSING, TAKING_BACK, UNDO, LISTING)
    return any(command.fullmatch(bare(line)) for command in commands)


def is_command_or_tell(line: str) -> bool:
    return is_command(line) or bool(TELL.fullmatch(line))


def is_order(situation: Situation, line: str) -> bool:
    """True if the line orders a job, and is more than a word of chat or the start of a player's name."""
    try:
        ordered = orders.order_in(line, situation.game)
    except ModtoolError:
        return True
    return bool(ordered and ordered.arguments and ordered.job.name not in situation.game.state.known_names)


def is_command_or_order(situation: Situation, line: str) -> bool:
    return is_command_or_tell(line) or is_order(situation, line)


def entries_among(situation: Situation, lines: list[str]) -> list[str]:
    """The lines that belong in an actions file, while the game takes any."""
    others = (line for line in lines if not is_command_or_order(situation, line))
    return [line for line in others if is_entry(situation.game, line, situation.now)]


def is_entry(game: Game, line: str, now: datetime) -> bool:
    """The same for a line that is no order."""
    if (game.state.phase != "night" and game.rules.voting != "private") or orders.is_unsure(line, game):
        return False
    read = read_submissions(line, "your PM", game, now)
    return bool(read) and all(_is_for_somebody(one, game) for one in read)


def _is_for_somebody(line: Submission, game: Game) -> bool:
    """True if the line has a sender, even a mistyped or replaced one. The night asks about those."""
    has_sender = line.seat or line.by_moderator or line.is_misnamed or match_name(line.sender, game.state.seats).sure
    if ":" in line.origin.typed:
        return bool(has_sender)
    return bool(match_name(line.sender, game.state.seats).candidates) and names_a_player(line.text, game)
