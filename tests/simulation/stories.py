"""From a seed to a story. Each seed switches on only some kinds of trouble, so that those meet each other often."""

import random

from tests.simulation import chats
from tests.simulation.mishaps import DISK_FAULTS, NETWORK_FAULTS
from tests.simulation.players import SQUATTER
from tests.simulation.referee import VERBS
from tests.simulation.reserves import open_seat_story
from tests.simulation.world import OUTSIDERS, PLAYERS, Setting

TROUBLES = {  # with the share of seeds that have it
    "faults": 0.4,
    "corrections": 0.25,
    "edits": 0.25,
    "lateness": 0.5,
    "slips": 0.2,
    "mail": 0.35,
    "outsiders": 0.25,
    "replacements": 0.3,
    "reserves": 0.2,
    "modkills": 0.15,
    "renames": 0.15,
    "other routes": 0.4,
    "by hand": 0.25,
    "undo": 0.2,
    "old copies": 0.12,
    "full boxes": 0.1,
    "extensions": 0.15,
}
ZONES = ["UTC", "America/New_York", "Europe/Berlin", "Asia/Tokyo", "America/Los_Angeles"]
CLOCK_CHANGES = [("America/New_York", "2027-11-06T20:00:17+00:00"), ("Europe/Berlin", "2027-03-27T15:00:17+00:00")]
PHASES = 3  # that have trouble; the rest of the game is played straight


class Author:
    """Writes each step on seeing where the last has led."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        has_twin = chance.random() < 0.08
        self.troubles = {name for name, share in TROUBLES.items() if chance.random() < share and not has_twin}
        roles = ["cop", "doctor", "goon", "vanilla-townie", "vanilla-townie"]
        roles += chance.choice([[], [], ["vanilla-townie"], ["goon", "vanilla-townie"]])
        zone, begins = chance.choice([*CLOCK_CHANGES, *((zone, Setting.begins) for zone in ZONES)])
        self.setting = Setting(
            roles=tuple(chance.sample(roles, len(roles))),
            forum=chance.choice(["phpbb", "mybb"]),
            flood_seconds=15 if has_twin else chance.choice([0, 0, 3, 15]),
            start=chance.choice(["day", "day", "night"]),
            at_deadline=chance.choice(["plurality", "plurality", "plurality", "nobody"]),
            auto=has_twin or chance.random() < 0.85,
            begins=begins,
            zone=zone,
            clock_error=chance.choice([0] * 8 + [5, -5, 180, -70]),
            has_twin=has_twin,
            has_chats=chats.has_chats(seed),
        )

    def __call__(self, world):
        self.world = world
        yield from self._before_the_game()
        for _ in range(PHASES):
            if phase := world.running():
                yield from self._day() if phase.kind == "day" else self._night()
            if self.setting.has_twin and phase and phase.kind == "night":
                return
        yield ("finish",)

    def _has(self, trouble, share=0.5):
        return trouble in self.troubles and self.chance.random() < share

    def _pick(self, *options):
        return self.chance.choice(options)

    def _player(self, but=None):
        return self._pick(*[person for person in self.world.ledger.players if person != but])

    def _non_player(self):
        everyone = [
            *PLAYERS[: len(self.setting.roles)],
            *OUTSIDERS,
            *[SQUATTER] * 3 * (SQUATTER in self.world.accounts),
        ]
        return self._pick(*[person for person in everyone if person not in self.world.ledger.players])

    def _unlucky(self, *step):
        if self._has("faults", 0.45):
            fault = self._pick(*NETWORK_FAULTS)
            yield "network_fault", fault, self.chance.randint(0, 14 if fault == "outage" else 2)
        elif self._has("faults", 0.4):
            yield "disk_fault", self._pick(*DISK_FAULTS), self.chance.randint(0, 14)
        yield step

    def _settle(self):
        yield "settle", self._pick("pm", "pm", "desk")

    def _before_the_game(self):
        swap = ("swap_roles", *self.chance.sample(self.world.ledger.players, 2))
        if self._has("corrections", 0.25):
            yield from (("print_opening",), ("correct_thread",))
        if self._has("full boxes", 0.3):
            yield "full_box", self._player()
        if is_corrected_meanwhile := self._has("corrections", 0.3):
            yield "meanwhile", self._pick(1, 2, 3), *swap
        if self._has("corrections"):
            yield "role_pms", "printed"
        elif self.setting.auto:
            yield from self._unlucky("look")
        else:
            yield from self._unlucky("role_pms", "sent")
        if not is_corrected_meanwhile and self._has("corrections", 0.9):
            yield swap
            yield "send", self._pick("command", "desk")
        if self.troubles & {"faults", "corrections", "full boxes"}:
            yield from self._settle()
        if self.setting.auto:
            for person in self.world.ledger.players:
                yield "confirm", person, self._pick("role", "role and thanks") if self._has("mail", 0.3) else "post"
            yield from self._unlucky("look")
            if not self.world.running():
                yield "wait", 25 * 60
        else:
            yield from self._unlucky("start")
        if not self.world.running():
            yield from self._settle()

    def _asides(self):
        """What may happen at any time."""
        if self._has("mail", 0.2):
            person, word = self._pick(self._player(), self._player(), self._non_player()), "volunteer"
            if self.world.ledger.seat_of(person) is not None:
                word = self._pick("emergency", "holiday", "cheating")
            yield self._pick("note", "note", "call_the_moderator"), person, word
        if self._has("mail", 0.1):
            yield "request", self._player(), self._pick("role", "alive", "count")
        if self._has("mail", 0.3):
            wishing = ("wish", self._player(), self._pick(None, self._player()))
            yield from self._pick([("look",), ("reply",)], [("tell", self._player())], [wishing, ("look",), ("grant",)])
        if self._has("outsiders", 0.15):
            person, target = self._non_player(), self._player()
            yield self._pick(
                ("heckle", person, target),
                ("false_order", person, f"kill {target}"),
                ("request", person, "role"),
                ("private_mail", OUTSIDERS[1]),
            )
        if self._has("replacements", 0.05):
            yield from self._replacement(self._player())
        if self._has("reserves", 0.2):
            yield from open_seat_story(self.world, self.chance, self._unlucky)
        if self._has("renames", 0.12):
            yield "rename", (person := self._player())
            if self.chance.random() < 0.5:
                yield from (
                    ("take_name", person),
                    self._pick(("request", SQUATTER, "role"), ("heckle", SQUATTER, person)),
                )
        if self._has("modkills", 0.08):
            yield from self._unlucky("modkill", self._player(), self._pick("command", "desk"))
            yield from self._second_thoughts()
        for trouble, step in (
            ("old copies", ("back_up",)),
            ("extensions", ("extend", self._pick(5, 7, 11))),
            ("full boxes", ("full_box", self._player())),
            ("corrections", ("correct_rule",)),
        ):
            if self._has(trouble, 0.25 if trouble == "old copies" else 0.08):
                yield step
        if self.chance.random() < 0.25:
            yield "wait", self._pick(1, 7, 30, 90)
        if self.chance.random() < 0.12:
            yield from self._unlucky("look")
            yield "answer", "pm"

    def _replacement(self, person):
        substitute = self._non_player()
        if self.chance.random() < 0.7:
            yield "chat", substitute, "Happy to take a seat."
        if self.chance.random() < 0.7:
            yield "vote", person, None
        yield from self._unlucky("replace_player", person, substitute, self._pick("command", "desk", "pm"))
        if self.chance.random() < 0.7:
            yield from self._settle()
            yield from self._second_thoughts()

    def _second_thoughts(self):
        if self._has("undo", 0.4):
            yield "undo", self._pick("command", "desk", "pm")
            yield from self._settle()

    def _day(self):
        day, suspects = self.world.running(), self.chance.sample(self.world.ledger.players, 2)
        voters = []
        if self.setting.begins != Setting.begins:
            yield ("near_clock_change",)
        for _ in range(self.chance.randint(2, 8)):
            if self.world.running() is not day or "open" not in self.world.lynches(day):
                break
            voters.append(voter := self._player())
            target = self._pick(*suspects * 3, suspects[0], None)
            slip = self._has("slips", 0.3)
            yield "vote", voter, target, self._pick("misspelt", "nickname") if slip else self._pick("plain", "chatty")
            yield from [("look",), ("vote_again",)] * (slip and self._pick(0, 1))
            if self._has("edits", 0.3):
                yield from [("look",)] * self._pick(0, 1)
                yield self._pick(("edit_vote", self._pick(*voters), self._pick(*suspects)), ("delete_vote", voter))
            yield from self._asides()
        if self.world.running() is day and voters and self._has("replacements", 0.6):
            yield from self._replacement(self._pick(*voters))
            for person in self.chance.sample(self.world.ledger.players, 2):
                yield "vote", person, suspects[0]
        if self.world.running() is day and "open" in self.world.lynches(day):
            yield from self._deadline(lambda person: ("vote", person, self._pick(*suspects)), self._player)
            if voters and self._has("edits", 0.4):
                yield "edit_vote", self._pick(*voters), self._pick(*suspects)
        yield from self._end(day)

    def _deadline(self, deed, somebody):
        if self._has("lateness", 0.8):
            yield "near_deadline", -self._pick(20, 100, 900)
            yield deed(person := somebody())
            yield from [("look",)] * (self.chance.random() < 0.2)
            yield "near_deadline", self._pick(5, 70, 400)
            yield deed(self._pick(person, person, somebody()))
        yield "near_deadline", self._pick(90, 700, 20_000)
        if self._has("lateness", 0.3):
            yield "stall", self._pick(self._player(), self._non_player()), self._pick("unclear", "deleted")

    def _night(self):
        world, night = self.world, self.world.running()
        actors = [person for person in world.ledger.players if world.ledger.role_of(person) in VERBS]
        if self.setting.has_twin:  # the doctor is left to be reminded
            actors = [person for person in actors if world.ledger.role_of(person) != "doctor"]
        town = [person for person in world.ledger.players if world.ledger.role_of(person) != "goon"]
        favourites = self.chance.sample(town, min(2, len(town)))

        def aim(person):
            return self._pick(*[one for one in favourites if one != person] * 4, self._player(but=person), None)

        if self.setting.begins != Setting.begins:
            yield ("near_clock_change",)
        again = self.chance.choices(actors, k=self._pick(0, 1, 2, 3))
        for person in self.chance.sample(actors, len(actors)) + again:
            if world.running() is not night:
                break
            if self._has("other routes", 0.3):
                yield "order_elsewhere", person, aim(person)
                yield from [("paste", self._pick(*ZONES))] * self._pick(0, 1)
            elif self._has("other routes", 0.3):
                yield "enter_action", person, aim(person), self._pick("pm", "desk")
            elif self._has("slips", 0.2):
                yield "order", person, aim(person), "plain", self._pick("Night action", "Re: Lighthouse: your role")
            else:
                odd = "misspelt" if self._has("slips", 0.2) else "asking" if self._has("mail", 0.15) else None
                yield from chats.by_the_den(self, ("order", person, aim(person), odd or self._pick("plain", "chatty")))
            yield from [("wait", 25)] * self._pick(0, 1)
            if self._has("edits", 0.15):
                yield "change_order", person, aim(person)
            yield from self._asides()
        yield "paste", self._pick(*ZONES)
        if self.setting.has_twin:
            yield from (("settle",), ("glance",))
            yield from chats.around_the_reminders(world)
        yield from self._deadline(lambda person: ("order", person, aim(person)), lambda: self._pick(*actors))
        if self._has("edits", 0.3):
            yield "change_order", (person := self._pick(*actors)), aim(person)
        if self.setting.has_twin:
            yield from (("request", world.ledger.with_role("vanilla-townie")[0], "alive"),)
        route = self._pick("command", "pm")
        yield from self._end(night, correction=("correct_dawn", self._pick(*actors), self._pick(*town), route))
        yield from [("glance",)] * self.setting.has_twin

    def _end(self, phase, correction=None):
        is_undone = self._has("undo")
        if is_undone_meanwhile := is_undone and self.chance.random() < 0.3:
            yield "meanwhile", 1, "undo"
        if self.world.running() is phase and self._has("by hand", 0.7):
            yield from self._unlucky("end_phase", self._pick("command", "desk"))
        elif is_undone or "faults" in self.troubles:
            yield from self._unlucky("look")
        if is_undone:
            yield from [("undo", self._pick("command", "desk", "pm"))] * (not is_undone_meanwhile)
            yield from [("look",)] * self._pick(0, 1)
            yield from [correction] * bool(correction)
        yield from self._settle()
        if self._has("old copies", 0.6):
            yield (self._pick("put_back", "put_back", "lose_outbox"),)
            yield from self._settle()
