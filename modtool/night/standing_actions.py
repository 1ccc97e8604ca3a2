"""Which actions stand once every submission is read, and what stands in for those who sent nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import (
    Action,
    Actor,
    is_compulsory,
    killers,
    living,
    slot_of,
    usable,
    why_not_target,
    why_not_tonight,
)
from modtool.night.carriers import TeamOrders, takes_it_on
from modtool.night.open_night import OpenNight
from modtool.night.orders import Order, has_enclosure, if_cut_short
from modtool.notes import info
from modtool.phrasebook import Phrase, phrase
from modtool.roles.definitions import MAFIA
from modtool.roles.seats import TEAM_KILL, Ability
from modtool.submissions.lapsing import has_lapsed
from modtool.submissions.phrases import ADDING
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import Clash, Disallowed, Reply, as_late, rulings_on
from modtool.submissions.wording import OrdersFound
from modtool.times import show_time

Slot = tuple[Actor, str]


class _StandingActions:
    def __init__(self, tonight: OpenNight) -> None:
        self.tonight = tonight
        self.standing: dict[Slot, Action] = {}
        self.declined: set[tuple[Actor, str]] = set()  # by ability name
        self.passes: dict[Actor, list[tuple[Submission, set[Slot]]]] = {}  # with what each still speaks for
        self.heard: set[Actor] = set()
        self.have_chosen: set[str] = set()  # the teams whose last word on the kill is in
        self.divided: set[str] = set()  # the teams that did not agree on a kill

    def slot(self, actor: Actor, ability: Ability) -> Slot:
        return actor, slot_of(actor, ability, self.tonight.actors, self.tonight.game)

    def team_kills(self, team: str) -> dict[Slot, Action]:
        return {slot: a for slot, a in self.standing.items() if a.ability.team_kill and a.actor.team == team}

    def against_kill(self, team: str) -> list[Actor]:
        return [actor for actor in killers(self.tonight.actors, team) if (actor, TEAM_KILL) in self.declined]

    def take(self, submission: Submission, seat: Seat) -> None:
        actor = self.tonight.actors[seat.key]
        if takes_it_on(submission.text) and any(
            kill.actor is not actor for kill in self.team_kills(actor.team).values()
        ):
            submission = replace(submission, text=f"{actor.name} makes the kill")
        reader = TeamOrders(actor, self.tonight.actors, self.tonight.game)
        wording = self.tonight.wording(submission, seat, reader.grammar)
        orders = self.with_carrier(reader.read_each(wording.orders), actor, submission)
        for order in orders:
            if order.ability and any(has_lapsed(submission, one.seat, self.tonight.game) for one in order.targets):
                self.standing.pop(self.slot(order.carrier or actor, order.ability), None)
        for order in orders:
            _check(order, actor, submission, self.tonight)
        slots = {self.slot(order.carrier or actor, order.ability) for order in orders if order.ability}
        if len(orders) > 1 and len(slots) < len(orders):
            raise ModtoolError(f"{actor.name} may take only one of these actions in a night")
        self.require_clear_change(wording, orders, actor)
        if not any(map(_is_about_the_kill, orders)):
            self.require_the_carrier_left(orders, actor)
        self.heard.add(actor)
        for order in sorted(orders, key=lambda order: not _is_about_the_kill(order)):
            self.enter(actor, order, submission)
        self.follow_passes(actor, orders, submission)
        own_first = sorted(orders, key=lambda order: bool(order.carrier))  # or the carrier would seem to do both
        understood = "" if any(order.words for order in orders) else " and ".join(map(str, own_first))
        self.tonight.verdicts.count(submission, understood=understood)

    def with_carrier(self, orders: list[Order], actor: Actor, submission: Submission) -> list[Order]:
        """Joins "Fay makes the kill" to its victim. A new victim keeps the carrier, unless the sender says "I"."""
        alone = [order for order in orders if order.carrier and not order.targets]
        kills = [order for order in orders if _is_about_the_kill(order) and order.targets]
        standing = list(self.team_kills(actor.team).values())[-1:]
        named = {order.carrier for order in orders if order.carrier}
        if len(named) > 1 or (named and len(kills) > 1):
            raise ModtoolError("it names more than one kill, or carrier")
        carrier = next(iter(named), None)
        if carrier is None and kills and standing and standing[0].named_by and not _speaks_of_itself(submission):
            carrier = standing[0].actor
        if carrier is None:
            return orders
        if not (kills or standing):
            raise Clash("it names a carrier, but no victim", _about("no-victim", carrier))
        ability, targets = (kills[0].ability, kills[0].targets) if kills else (standing[0].ability, standing[0].targets)
        ability = ability if ability in carrier.abilities else carrier.abilities[-1]
        if carrier is actor or self.tonight.rules.team_kill == "no-carrier":
            kill = Order(ability if ability in actor.abilities else actor.abilities[-1], targets)
        else:
            self.require_free(carrier, ability)
            kill = Order(ability, targets, carrier=carrier)
        return [kill, *(order for order in orders if order not in (*alone, *kills))]

    def require_free(self, carrier: Actor, kill: Ability) -> None:
        rules = self.tonight.rules
        if rules.team_kill == "sender" or rules.team_choice != "last":
            raise Disallowed(
                f"only {carrier.name} can send a kill that they make", reply=_about("no-carriers", carrier)
            )
        if (own := self.standing.get(self.slot(carrier, kill))) and not own.ability.team_kill:
            raise Clash(f"it would take the place of {own}", _about("carrier-is-busy", carrier))

    def require_the_carrier_left(self, orders: list[Order], actor: Actor) -> None:
        """Refuses a pass or another action that would call off, perhaps unawares, a kill with a named carrier."""
        for kill in (kill for kill in self.team_kills(actor.team).values() if kill.named_by):
            for order in orders:
                if self.replaces(actor, order, kill) or (order.ability is None and actor is kill.named_by):
                    raise Clash(f"it may call off {kill}", _about("carrier-is-named", kill.actor))

    def can_act(self, seat: Seat) -> bool:
        actor = self.tonight.actors[seat.key]
        return bool(usable(actor, self.tonight.game) or (actor.role and actor.role.manual))

    def read(self, texts: Sequence[str], actor: Actor) -> list[Order]:
        return TeamOrders(actor, self.tonight.actors, self.tonight.game).read_each(texts)

    def require_clear_change(self, wording: OrdersFound, orders: list[Order], actor: Actor) -> None:
        """Refuses words that leave it open which of a player's two actions they go back on."""
        held = [action.ability for action in self.standing.values() if action.actor is actor and wording.takes_back]
        dropped = [order.ability for order in self.read(wording.dropped, actor) if order.ability]
        at_stake = {self.slot(actor, ability) for ability in (*held, *dropped)}
        named = {self.slot(actor, order.ability) for order in orders if order.ability}
        if len(orders) == 1 and not orders[0].carrier and named & {*self.standing} and ADDING.search(wording.words):
            raise ModtoolError(f"it adds an action, but would replace {actor.name}'s earlier one")
        if at_stake - named if named else len(at_stake) > 1:
            raise ModtoolError(f"it is not clear which of {actor.name}'s actions it goes back on")

    def enter(self, actor: Actor, order: Order, submission: Submission) -> None:
        ability, named_by, actor = order.ability, actor if order.carrier else None, order.carrier or actor
        for slot, action in list(self.standing.items()):
            if self.replaces(actor, order, action):
                self.drop(slot, "night.action-replaced", submission, origin=str(submission.origin))
        if _is_about_the_kill(order) and self.tonight.rules.team_choice == "last":
            self.settle_the_kill(actor.team, submission)
        if ability is None or order.declined:
            self.declined |= {(actor, own.name) for own in actor.abilities if _withdraws(ability, own)}
        else:
            slot, place = self.slot(actor, ability), self.tonight.verdicts.places[submission.id]
            self.standing[slot] = Action(
                actor, ability, order.targets, place, words=order.words, enclosure=order.enclosure, named_by=named_by
            )
            self.declined -= {(actor, TEAM_KILL)} if ability.team_kill else set()
            if ability.tells == "message" and order.enclosure:
                self.tonight.notes += if_cut_short(order.enclosure, submission.origin)

    def settle_the_kill(self, team: str, submission: Submission) -> None:
        """The team has chosen, so what a member who can only kill said to it before needs no ruling."""
        verdicts, game = self.tonight.verdicts, self.tonight.game
        self.have_chosen.add(team)
        members = killers(self.tonight.actors, team)
        keys = {one.seat.key for one in members if all(ability.team_kill for ability in usable(one, game))}
        earlier = verdicts.submissions[: verdicts.places[submission.id]]
        verdicts.moot |= {one.id for one in earlier if one.is_shared and one.seat and one.seat.key in keys}

    def owes_a_kill(self, actor: Actor) -> bool:
        """Whether the team has yet to hear from someone about its kill, and this may be the one."""
        if actor.team in self.have_chosen or (actor, TEAM_KILL) in self.declined:
            return False
        has_picked = any(kill.actor is actor for kill in self.team_kills(actor.team).values())
        return not has_picked and any(one.team_kill for one in usable(actor, self.tonight.game))

    def follow_passes(self, actor: Actor, orders: list[Order], submission: Submission) -> None:
        """Notes a pass, and marks it as replaced once an order has come for everything that it passed on."""
        acted = {self.slot(actor, order.ability) for order in orders if order.ability and not order.declined}
        if not acted:
            passed = (own for own in actor.abilities if any(_withdraws(order.ability, own) for order in orders))
            self.passes.setdefault(actor, []).append((submission, {self.slot(actor, own) for own in passed}))
            return
        left = [(earlier, slots - acted) for earlier, slots in self.passes.get(actor, [])]
        for earlier in (earlier for earlier, slots in left if not slots):
            self.tonight.verdicts.supersede(earlier, phrase("night.replaced", origin=str(submission.origin)))
        self.passes[actor] = [(earlier, slots) for earlier, slots in left if slots]

    def replaces(self, actor: Actor, order: Order, earlier: Action) -> bool:
        ability = order.ability
        same_kill = ability and ability.team_kill and earlier.ability.team_kill and earlier.actor.team == actor.team
        if same_kill and self.tonight.rules.team_choice == "last":
            return True
        if ability is None or order.declined:
            return earlier.actor is actor and _withdraws(ability, earlier.ability)
        return earlier.actor is actor and self.slot(actor, earlier.ability) == self.slot(actor, ability)

    def drop(self, slot: Slot, code: str, by: Submission | None = None, /, **values: str) -> None:
        action, verdicts = self.standing.pop(slot), self.tonight.verdicts
        verdicts.supersede(verdicts.submissions[action.place], phrase(code, action=str(action), **values), by)

    def agree_on_victim(self, team: str) -> None:
        """Leaves at most one team kill standing. A "no kill" is a choice like any other, but it loses a tie."""
        picks, rule = self.team_kills(team), self.tonight.rules.team_choice
        against = 0 if rule == "last" else len(self.against_kill(team))
        if not picks or len(picks) + against < 2:
            return
        named = Counter(action.targets[0].name for action in picks.values())
        chosen = None
        if against > max(named.values()) if rule == "majority" else against or len(named) > 1:
            self.divided.add(team)
        else:
            most_named = [name for name, times in named.items() if times == max(named.values())]
            victim = self.tonight.draw(f"{_in_draws(team)}'s victim", most_named)
            chosen = max((a for a in picks.values() if a.targets[0].name == victim), key=lambda action: action.place)
        for slot, action in picks.items():
            if action is not chosen:
                self.drop(slot, "night.team-chose" if chosen else "night.team-divided", chosen=str(chosen))

    def fill_in(self, actor: Actor, ability: Ability) -> None:
        slot = self.slot(actor, ability)
        if slot in self.standing or (actor, ability.name) in self.declined:
            return
        if action := _default(actor, ability, self.tonight) or _drawn(actor, ability, self.tonight):
            self.standing[slot] = replace(action, place=len(self.tonight.verdicts.submissions))

    def fill_in_team_kill(self, name: str) -> None:
        team = {actor: actor.abilities[-1] for actor in killers(self.tonight.actors, name)}
        if self.team_kills(name) or not any(kill in usable(actor, self.tonight.game) for actor, kill in team.items()):
            return
        bound = [actor for actor, kill in team.items() if _is_mandatory(kill, self.tonight)]
        free = {actor.name: actor for actor in bound if self.slot(actor, team[actor]) not in self.standing}
        if free and name not in self.divided and not {*bound} & {*self.against_kill(name)}:
            carrier = free[self.tonight.draw(f"carrier of the {_in_draws(name)} kill", list(free))]
            self.fill_in(carrier, team[carrier])
        else:
            self.tonight.notes.append(info("night.no-kill", team=name.replace("-", " ")))


def _in_draws(team: str) -> str:
    """The team's name in a draw's purpose, which must differ between teams."""
    return "team" if team == MAFIA else f"{team} team"


def standing_actions(tonight: OpenNight) -> tuple[list[Action], list[Seat]]:
    """The actions, in the roster's order so that nothing can depend on the file's, and the players still awaited."""
    actions = _StandingActions(tonight)
    tonight.verdicts.take_each(actions.take, actions.can_act)
    teams = sorted({actor.team for actor in living(tonight.actors)})
    tonight.without_a_kill = [actor.name for actor in living(tonight.actors) if actions.owes_a_kill(actor)]
    able = {actor.name: usable(actor, tonight.game) for actor in living(tonight.actors) if actor.shares_kill}
    tonight.only_kill = [name for name in able if able[name] and all(one.team_kill for one in able[name])]
    for team in teams:
        actions.agree_on_victim(team)
    unheard = [actor for actor in living(tonight.actors) if actor not in actions.heard]
    silent = [actor.seat for actor in unheard if _is_awaited(actor, bool(actions.team_kills(actor.team)), tonight)]
    for actor in living(tonight.actors):
        for ability in usable(actor, tonight.game):
            if not ability.team_kill:
                actions.fill_in(actor, ability)
    for team in teams:
        actions.fill_in_team_kill(team)
    tonight.questions += tonight.verdicts.questions(anyone_silent=bool(silent))
    seating = {actor: place for place, actor in enumerate(tonight.actors.values())}
    return sorted(actions.standing.values(), key=lambda action: (seating[action.actor], action.ability.name)), silent


def _is_about_the_kill(order: Order) -> bool:
    return bool(order.ability and order.ability.team_kill)


def _speaks_of_itself(submission: Submission) -> bool:
    """Whether its sender says that they act, or a moderator has entered it under their name."""
    own = "|".join(map(re.escape, ("i", "myself", *(submission.seat.all_names if submission.seat else ()))))
    return not submission.is_message or re.search(rf"(?i)(?<!\w)(?:{own})(?!\w)", submission.text) is not None


def _about(kind: str, carrier: Actor) -> Reply:
    return Reply(kind, player=carrier.name, template="chats")


def _withdraws(declined: Ability | None, ability: Ability) -> bool:
    """Whether declining the one withdraws the other. "No kill" withdraws a strongman or ninja kill too."""
    return declined in (None, ability) or (declined is not None and ability.verb.endswith(f" {declined.verb}"))


def _is_awaited(actor: Actor, victim_named: bool, tonight: OpenNight) -> bool:
    kill_is_chosen = victim_named and tonight.rules.team_choice == "last"
    if actor.role and actor.role.manual:
        return True
    return any(a.default != "use" and not (a.team_kill and kill_is_chosen) for a in usable(actor, tonight.game))


def _check(order: Order, actor: Actor, submission: Submission, tonight: OpenNight) -> None:
    doer = order.carrier or actor
    allowed = any(ruling.covers(actor, order.ability) for ruling in tonight.rulings.of("allow"))
    if submission.is_late(tonight.game) and not allowed:
        moments = (submission.time, tonight.game.state.deadline)
        sent, deadline = (show_time(moment, tonight.rules.zone) for moment in moments if moment)
        late = phrase("night.late-by-the-clock", sent=sent, deadline=deadline)
        raise as_late(submission, tonight.game, late, *rulings_on([actor.name], "allow"))
    for target in order.targets:
        if not target.seat.alive:
            raise Disallowed(
                phrase("night.target-dead", player=target.name), reply=Reply("target-dead", player=target.name)
            )
    if not allowed and (order.ability is None or order.declined):
        _require_optional(actor, order.ability, tonight)
    elif not allowed and order.ability and (reason := _why_not(doer, order.ability, order.targets, tonight.game)):
        raise Disallowed(reason)


def _require_optional(actor: Actor, declined: Ability | None, tonight: OpenNight) -> None:
    """Refuses a pass on a compulsory action. "No kill" speaks for the team, so a partner's duty binds it too."""
    team = killers(tonight.actors, actor.team) if declined and declined.name == TEAM_KILL else []
    for holder in (actor, *team):
        for ability in usable(holder, tonight.game):
            if is_compulsory(ability, tonight.game) and (declined is None or declined.name == ability.name):
                code = "night.compulsive" if ability.has("compulsive") else "night.team-must-kill"
                reason = phrase(code, player=holder.name, verb=ability.verb)
                raise Disallowed(reason, reply=Reply("must-act", action=ability.verb))


def _why_not(actor: Actor, ability: Ability, targets: tuple[Actor, ...], game: Game) -> Phrase | None:
    if len({*targets}) < len(targets) and "redirect" not in ability.does:
        return phrase("night.same-player-twice", verb=ability.verb)
    reasons = (why_not_target(actor, ability, target, game) for target in targets)
    return why_not_tonight(actor, ability, game) or next(filter(None, reasons), None)


def _default(actor: Actor, ability: Ability, tonight: OpenNight) -> Action | None:
    keys = {"use": (), "self": (actor.seat.key,), "previous": actor.last_night.get(ability.name)}.get(ability.default)
    if keys is None or len(keys) != ability.targets or has_enclosure(ability):
        return None
    targets = tuple(tonight.actors[key] for key in keys)
    if _why_not(actor, ability, targets, tonight.game):
        return None
    return Action(actor, ability, targets, source="default")


def _is_mandatory(ability: Ability, tonight: OpenNight) -> bool:
    return is_compulsory(ability, tonight.game) or tonight.rules.no_submission == "random"


def _drawn(actor: Actor, ability: Ability, tonight: OpenNight) -> Action | None:
    if not _is_mandatory(ability, tonight):
        return None
    players = [other for other in living(tonight.actors) if not (ability.team_kill and other.team == actor.team)]
    options = {other.name: other for other in players if not why_not_target(actor, ability, other, tonight.game)}
    if len(options) < ability.targets:
        return None
    targets = []
    for which in ("target", "second target")[: ability.targets]:
        name = tonight.draw(f"{which} of {actor.name}'s {ability.verb}", list(options))
        targets.append(options.pop(name))
    gift = tonight.draw(f"gift of {actor.name}'s {ability.verb}", ability.gives) if ability.gives else ""
    return Action(actor, ability, tuple(targets), source="drawn", enclosure=gift)
