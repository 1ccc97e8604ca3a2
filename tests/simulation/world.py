"""One simulated game: the forum, the computer, the people, and the record of what they did and received."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.helpers import game_text
from tests.simulation.clock import Clock
from tests.simulation.computer import Computer
from tests.simulation.forums import FORUMS
from tests.simulation.ledger import Ledger
from tests.simulation.network import Network
from tests.simulation.referee import Phase
from tests.simulation.texts import Text

PLAYERS = ["Annie", "Boris", "Clara", "Dmitri", "Elena", "Felix", "Greta"]
OUTSIDERS = ["Ursula", "Victor"]
HOST, MODERATOR = "Mod", "Boss"  # the account that modtool writes from, and the moderator's own
TITLE = "Harbour"
DEN, GRAVE = "the den", "https://chat.example/wreck"  # the readers of the mafia's thread; the link for the dead
ACTS = {}


def act(function):
    """Makes it a step that a story can name. It is handed the world, and then the step's values."""
    ACTS[function.__name__] = function
    return function


class CannotHappen(Exception):
    """The step makes no sense as things stand, and is passed over. Shrinking a story leaves many such."""


def only_if(condition):
    if not condition:
        raise CannotHappen


@dataclass(frozen=True)
class Setting:
    roles: tuple = ("cop", "doctor", "goon", "vanilla-townie", "vanilla-townie")
    forum: str = "phpbb"
    flood_seconds: int = 0
    start: str = "day"
    at_deadline: str = "plurality"
    auto: bool = True  # the host's --auto
    begins: str = "2027-06-01T12:00:17+00:00"
    zone: str = "UTC"  # of the host's account
    clock_error: int = 0  # the computer's, in minutes
    has_twin: bool = False
    has_chats: bool = False
    only: str | None = None  # the one promise that is checked, to see past breaches of the others


@dataclass
class Letter:
    """Something that a person addressed to the moderator."""

    kind: str  # "order", "request" (a program can answer it), "note", "post", "confirmation" or "private"
    person: str
    time: datetime
    words: str  # enough to know it by
    pm: object = None
    phase: Phase | None = None


class World:
    """A person is known by the name that they had first."""

    def __init__(self, setting, home):
        self.setting, self.log = setting, []
        self.clock = Clock(datetime.fromisoformat(setting.begins), timedelta(minutes=setting.clock_error))
        people = [HOST, MODERATOR, *PLAYERS[: len(setting.roles)], *OUTSIDERS]
        self.forum = FORUMS[setting.forum](*people, now=self.clock.now, flood_seconds=setting.flood_seconds)
        self.network = Network(self.forum, self.clock, self.arrived, lambda: self.ledger)
        self.computer = Computer(home, self.clock)
        self.accounts = dict(self.forum.users)
        self.names = {person: person for person in people}  # who is meant by each name that a player has had
        self.thread = self.forum.start_thread(HOST, TITLE, "Welcome.")
        self.den = self.forum.start_thread(HOST, "Den", is_members_only=True) if setting.has_chats else None
        self.in_den = []  # the time, author and night of each order there
        self.texts, self.letters = [], []
        self.checked = 0  # how many of the texts
        self.phases, self.announced = {}, set()  # as the thread has them
        self.undone = set()  # facts that the moderator has taken back at some time
        self.taken_back = set()  # those of them that the moderator has not since agreed to
        self.glances = []  # the desk's pages that a player has seen
        self.leaving = set()  # players whose replacement is ordered
        self.willing = {}  # for each reserve who has answered an offer, whether that was a yes in time
        self.unpasted = []  # actions that were sent to the moderator's own account, each with its PM
        self.answered = []  # each question that the moderator has answered, with the choice and when
        self.sayings, self.replied_to = [], []  # the moderator's own words, and the forwards that they have seen to
        self.extensions = []  # the hours that the moderator has ordered
        self.unclear_pms = []  # when each was sent
        self.has_hosted = False  # until then, nobody would send the host an action
        self.has_printed = False  # a text waits for the moderator to send it
        self.full_boxes = set()  # whose they are
        self.room_made = {}  # when each player emptied theirs, after the moderator was told of it
        self._ledger = None, None

    @classmethod
    @contextmanager
    def of(cls, setting):
        with ExitStack() as stack:
            world = cls(setting, Path(stack.enter_context(TemporaryDirectory())).resolve())
            for part in (world.computer.switched_on(), world.clock.running(), world.network.connected()):
                stack.enter_context(part)
            world._set_up()
            yield world

    def _set_up(self):
        setting = self.setting
        players = [{"name": name, "role": role} for name, role in zip(PLAYERS, setting.roles, strict=False)]
        rules = {"day_length": "1 day", "night_length": "1 day"}
        rules |= {"start": setting.start, "at_deadline": setting.at_deadline}
        rules |= {"chats": [f"mafia: {self.den}", f"dead: {GRAVE}"]} if self.den else {}
        heading = {"title": TITLE, "thread": self.thread, "moderators": [HOST, MODERATOR]}
        self.computer.write("game.toml", game_text(players, (), rules, **heading))
        self.accounts[HOST].zone = setting.zone
        worked, said = self.computer.run("login", self.thread, "--user", HOST)
        assert worked, said

    def say(self, line):
        self.log.append(f"{self.clock.now():%a %H:%M:%S}  {line}")

    def arrived(self, source, pm=None, thread=None, left_with=None):
        """A text that the forum stores late is held against the game file that it left with."""
        to = pm and next(person for person, account in self.accounts.items() if account.name == pm.to)
        to = DEN if thread and thread == self.den else to
        text = Text(self.clock.now(), to, pm.subject if pm else "", source, thread, left_with or self.ledger)
        self.texts.append(text)
        self.say(f"    -> {to or 'thread'}: {' '.join(text.words.split())}")

    @property
    def ledger(self):
        if (text := self.computer.read()) != self._ledger[0]:
            self._ledger = text, Ledger(text, self.person)
        return self._ledger[1]

    def person(self, name):
        return self.names.get(name, name)

    def name(self, person):
        """What their account is called today."""
        return self.accounts[person].name

    def received(self, person, since=None):
        return [text for text in self.texts if text.to == person and (since is None or text.time >= since)]

    @property
    def is_in_step(self):
        """The thread has what the game file has. Players wait while it has not, as they could not know the game."""
        return self.announced == self.ledger.facts

    def running(self, kind=None):
        """The day or night that players see going on, if any."""
        phase = self.phases.get(self.ledger.phase)
        is_over = phase and phase.kind == "night" and ("dawn", phase.number) in self.announced
        return phase if phase and self.is_in_step and not is_over and kind in (None, phase.kind) else None

    def lynches(self, day):
        return day.lynches(self.clock.now(), self.ledger.rules["at_deadline"])

    def is_late(self, phase):
        return self.clock.now() > phase.deadline

    def muddle(self):
        """Something has happened in time that the moderator may fairly be asked about."""
        if (phase := self.phases.get(self.ledger.phase)) and not self.is_late(phase):
            phase.is_plain = False

    def post(self, person, body):
        self.clock.advance(seconds=11)
        is_joined = self.forum.joins(self.name(person), self.forum.topics[self.thread])
        self.say(f"{person} posts{', joined to their last post' * is_joined}: {body}")
        return self.forum.write(self.name(person), self.thread, body)

    def pm(self, person, body, subject=f"Re: {TITLE}", to=HOST):
        self.clock.advance(seconds=11)
        self.say(f'{person} writes to {to}, "{subject}": {" / ".join(body.splitlines())}')
        return self.forum.send_pm(self.name(person), to, subject, body)

    def run(self, *words):
        """A command, which meets whatever fault is in store. Gives whether it worked."""
        self.clock.advance(seconds=5)
        self.say(f"$ modtool {' '.join(words)}")
        worked, said = self.computer.run(*words)
        if not worked:
            self.say(f"    {' '.join(said[max(0, said.rfind('Error:')) :].split())}")
        self.mend()
        return worked

    def mend(self):
        self.network.mend()
        self.computer.mend()
