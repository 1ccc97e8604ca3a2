"""The jobs' declarations. They stand apart from their functions, so that a recount can suggest one and stay quick."""

from functools import partial

from modtool.app.record import Job, Parameter

DEADLINE_HELP = 'Such as "Friday 8pm ET", "in 4 days" or "none". With none given, it goes by the rules.'
PLAYER = Parameter("player", "required", "living", "Player")
POST = Parameter("post", "named", "post", "From which post", "Its number or its link. With none, it holds from now on.")
_PHASE = (
    Parameter("deadline", "named", "deadline", "Deadline", DEADLINE_HELP),
    Parameter("story", "named", "story", "Your story", "Your own words, at the top of the post."),
    Parameter("post", "named", "post", "The post that opened it", "Its number or link, if you have announced it."),
    Parameter("number", "rare", "number", "Its number", "If it is not the next."),
)
_CAUSES = {
    "modkill": "Removed by you (a modkill)",
    "lynch": "Voted out",
    "night": "Killed at night",
    "shot": "Shot",
    "left": "Left the game",
    "missed-votes": "Missed too many votes",
}
_ANY_VOTE = 'A player, "no lynch", "end day" or "extend".'


_on_players = partial(Job, group="Players", function="players")
_on_phases = partial(Job, group="Days and nights", function="phases", reads="thread")
_on_votes = partial(Job, group="Votes", function="votes", reads="thread", is_about_a_count=True)
_by_house_rule = partial(Job, group="Under this game's rules", function="players")

_on_players(
    name="death",
    title="A death",
    summary="Record a death, and print its announcement.",
    help="A modkill, or any death that the vote and the night did not record. It clears the votes by and on them.",
    parameters=(
        Parameter("player", "required", "seat", "Who died"),
        Parameter("cause", "named", "choice", "How", "It decides the words of the post.", _CAUSES),
        POST,
    ),
    examples=({"player": "Cat", "cause": "modkill", "post": 75},),
    texts="secret",
    reads="thread",
    blamed="player",
)
_on_players(
    name="replace",
    function="players:replacement",
    title="A replacement",
    summary="Give a seat to a substitute.",
    help="A substitute takes over a seat, with its role and the votes by and on it.",
    parameters=(
        PLAYER._replace(label="Who leaves"),
        Parameter(
            "substitute", "optional", "text", "The substitute", "Their exact name. With none, the post's author."
        ),
        POST._replace(place="rare"),
    ),
    examples=({"player": "Bob", "substitute": "Uma"},),
    texts="secret",
    with_pms="players:with_role_pm",
    reads="thread",
    blamed="substitute",
)
_on_players(
    name="offer",
    function="offers",
    title="Offer a seat to the reserves",
    summary="Have the host offer a seat to the reserves.",
    help="The host asks them in turn, and tells them nothing of the role. The first who says yes takes the seat.",
    parameters=(PLAYER._replace(label="Who leaves"), Parameter("stop", "rare", "tick", "Stop offering it")),
    examples=({"player": "Bob"},),
    blamed="player",
)
_on_players(
    name="email",
    function="addresses",
    title="An e-mail address",
    summary="Give someone's e-mail address.",
    help="For a game by e-mail: that of a substitute, a reserve or another moderator, or a player's new one.",
    parameters=(
        Parameter("name", "required", "text", "Whose it is", "Their exact name in the game."),
        Parameter("address", "required", "text", "The address"),
    ),
    examples=({"name": "Uma", "address": "uma@example.org"},),
    blamed="address",
    has_open_form=True,
    only_if=lambda rules: rules.messages_by == "email",
)
_on_players(
    name="prod",
    title="A prod",
    summary="Note a prod, and print the message to send.",
    help="A reminder to a silent player.",
    parameters=(PLAYER,),
    examples=({"player": "Bob"},),
    texts="public",
    can_be_copied=True,
)
_on_players(
    name="away",
    title="An absence",
    summary="Note an absence (V/LA).",
    help="A player who is away (V/LA) earns no prod.",
    parameters=(
        PLAYER,
        Parameter("until", "required", "words", "Until", 'A day, a time or a length of time; or "back" to end it.'),
        Parameter("start", "named", "date", "From when", "Only if that is not now.", called="from"),
    ),
    examples=({"player": "Ann", "until": "Monday"}, {"player": "Ann", "until": "3 days", "start": "Jan 5"}),
    blamed="until",
)
_on_players(
    name="shot",
    event="use",
    title="A shot",
    summary="Record a day kill or a vengeful shot.",
    help="A player shoots by day, or as they die. It spends the shot.",
    parameters=(
        Parameter("shooter", "required", "seat", "Who shoots"),
        Parameter("target", "optional", "living", "Who dies", "Name nobody if they pass, or the shot fails."),
        POST,
    ),
    examples=({"shooter": "Ann", "target": "Bob", "post": 75},),
    texts="secret",
    reads="thread",
    may_decide=True,
)
_on_players(
    name="action",
    function="players:day_action",
    event="day-action",
    title="An action by day",
    summary="Resolve an action by day, and print its post or PM.",
    help="For a day cop, a day vigilante, a desperado, a governor, and attacks in the thread.",
    parameters=(PLAYER, Parameter("words", "required", "words", "Their words", 'Such as "investigate Bob".'), POST),
    examples=({"player": "Ann", "words": "investigate Bob"}, {"player": "Cat", "words": "attack Dan", "post": 75}),
    texts="secret",
    reads="thread",
    may_decide=True,
)
_on_players(
    name="modifier",
    title="A modifier",
    summary="Change a player's modifiers or vote weight.",
    help="Make a player Loved or Hated, or change what their vote counts.",
    parameters=(
        PLAYER,
        Parameter("add", "named", "modifiers", "Add", 'Such as "hated" or "loved". Each one stacks.'),
        Parameter("remove", "named", "modifiers", "Remove", "A modifier that they have."),
        Parameter("vote_weight", "named", "number", "What their vote counts", "0 makes them voteless.", most=100),
        POST,
    ),
    examples=({"player": "Bob", "add": ["hated"]},),
    reads="thread",
)

_on_phases(
    name="day",
    title="Start a day",
    summary="Start a day, and print its opening post.",
    help="The count begins afresh. If you give the day a thread of its own, its votes are in that one.",
    parameters=_PHASE,
    examples=({"post": 64, "deadline": "Friday 8pm ET"},),
    texts="public",
    can_be_copied=True,
)
_on_phases(
    name="night",
    title="Start a night",
    summary="Start a night, and print its opening post.",
    help="After a vote you need not: ending the day starts the night.",
    parameters=_PHASE,
    examples=({"deadline": "in 24 hours"},),
    texts="public",
    can_be_copied=True,
)
_WHEN = 'A time such as "Friday 8pm ET"; or "+24h" to extend it; or "pause", "resume" or "none".'
_on_phases(
    name="deadline",
    title="The deadline",
    summary="Change the deadline.",
    help="Set, extend, pause or remove it.",
    parameters=(Parameter("when", "required", "words", "The new deadline", _WHEN), POST._replace(place="rare")),
    examples=({"when": "Jan 5 8pm EST"}, {"when": "+24h"}),
    blamed="when",
)

_on_votes(
    name="ruling",
    title="A ruling on a post",
    summary="Rule on a post.",
    help="Say how a post counts, whatever it says.",
    parameters=(
        Parameter("post", "required", "post", "The post", "Its number or its link."),
        Parameter("vote", "named", "ballot", "Count it as a vote for", _ANY_VOTE),
        Parameter("unvote", "named", "tick", "Or count it as an unvote"),
        Parameter("ignore", "named", "tick", "Or count nothing in it"),
        Parameter("take_back", "rare", "ballot", "Or count it as taking back only the vote for", _ANY_VOTE),
        Parameter("also", "rare", "ballot", "After that, count a further vote for", _ANY_VOTE),
        Parameter("day", "rare", "number", "The day that it is in", "If it is not the latest."),
        Parameter("deleted", "rare", "text", "If the post was deleted, its id", "As the count gives it."),
    ),
    examples=({"post": 17, "vote": "Bob"},),
    has_open_form=True,
)
_on_votes(
    name="alias",
    title="A nickname",
    summary="Teach the count a nickname.",
    help="Say what the players call someone. It holds for earlier posts too.",
    parameters=(
        Parameter("nickname", "required", "text", "The nickname"),
        Parameter("player", "required", "seat", "Whom it means"),
    ),
    examples=({"nickname": "Tugboat", "player": "Bob"},),
    reads=None,
    blamed="nickname",
)
_on_votes(
    name="reset",
    title="Clear the votes",
    summary="Clear all votes.",
    help="Everyone goes back to not voting.",
    parameters=(POST, Parameter("pardon", "named", "tick", "Also set aside a hammer, so that the day goes on")),
    examples=({"post": 75},),
)
_on_votes(
    name="lock",
    title="Lock the votes",
    summary="Make votes final for the rest of the day.",
    help="Today's votes can be neither moved nor taken back. Whoever has not voted may still vote once.",
    parameters=(POST, Parameter("off", "named", "tick", "Unlock them instead, so that votes may move")),
    examples=({"post": 75},),
)
_on_votes(
    name="tiebreak",
    title="Break a tie",
    summary="Break today's tie yourself.",
    help="It overrides the rule for ties today, a draw too. It has no effect unless your choice is one of those tied.",
    parameters=(Parameter("player", "required", "target", "The tie falls on"),),
    examples=({"player": "Bob"},),
    reads=None,
    may_decide=True,
    has_open_form=True,
)
_on_votes(
    name="second-vote",
    title="A secret second vote",
    summary="Place a player's secret second vote.",
    help="It counts toward the hammer and at the deadline, and no count shows it.",
    parameters=(PLAYER, Parameter("target", "optional", "target", "It is on", "Name nobody to take it back."), POST),
    examples=({"player": "Ann", "target": "Bob"},),
)
_on_votes(
    name="whole",
    title="No vote is missing",
    summary="Say that today's thread lacks no vote.",
    help="A count is not settled while posts are hidden, or pages stop early or are old. Check the forum, then say so.",
    parameters=(),
    examples=({},),
)

_by_house_rule(
    name="done",
    function="phases:newly_done",
    title="Who is done",
    summary="Note who has confirmed the phase.",
    help="In a game with confirmations, a day or a night can end once all the living have said that they are done.",
    parameters=(Parameter("players", "optional", "players", "Who has said so"),),
    examples=({"players": ["Ann", "Bob"]},),
    reads="inbox",
    may_decide=True,
    only_if=lambda rules: rules.confirmations != "off",
    so_far=lambda state: state.done,
)
_by_house_rule(
    name="surrender",
    title="A surrender",
    summary="Note that a player has given up.",
    help="In a game that allows it, a team loses once all its living members have surrendered.",
    parameters=(PLAYER._replace(label="Who surrenders"),),
    examples=({"player": "Bob"},),
    texts="secret",
    may_decide=True,
    blamed="player",
    only_if=lambda rules: rules.surrender != "off",
    so_far=lambda state: state.surrendered,
)
_by_house_rule(
    name="howl",
    title="A howl",
    summary="Print a wolf's message without their name.",
    help="In a game with howls, a living wolf's words are posted without their name. The last post says who howled.",
    parameters=(PLAYER._replace(label="Who howls"), Parameter("message", "required", "message", "Their words")),
    examples=({"player": "Bob", "message": "We know where you sleep."},),
    texts="secret",
    blamed="player",
    only_if=lambda rules: rules.howls,
)
