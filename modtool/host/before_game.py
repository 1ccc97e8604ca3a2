"""From sign-ups to the first phase."""

from dataclasses import replace
from functools import partial

from modtool.app.confirmations import confirmed_by_pm
from modtool.app.deal import deal
from modtool.app.inbox import is_entry
from modtool.app.outgoing import Kind
from modtool.app.plans import followed_by
from modtool.app.pms import opening, role_pms
from modtool.app.signups import add_players
from modtool.errors import ModtoolError
from modtool.game.state import same_name
from modtool.host.phase_ends import next_phase_begun
from modtool.host.situation import HostMove, Option, Question, Situation, Turning, Waiting, moment
from modtool.roles.setups import setup_of
from modtool.signups import Signups, read_signups
from modtool.times import show_time
from modtool.variants import mechanics_of

_CONFIRM = "setup/confirm"


def turning(situation: Situation) -> Turning:
    if not situation.auto:
        return Waiting("Waiting for you to start the game.")
    if not situation.game.state.has_roles:
        return _filling_the_table(situation)
    if situation.game.rules.live:
        return _straight_to_the_game(situation)
    if _CONFIRM not in situation.made:
        return _roles_sent(situation)
    return _gathering_confirmations(situation)


def start_now(situation: Situation) -> HostMove:
    """On the moderator's word: deal to those who have signed up, or begin without the last confirmations."""
    if not situation.game.state.has_roles:
        return _dealt(situation, _entrants(situation, _signups(situation), _places(situation)))
    return next_phase_begun(situation) if _CONFIRM in situation.made else _roles_sent(situation)


def _filling_the_table(situation: Situation) -> Turning:
    game, places = situation.game, _places(situation)
    setup = setup_of(game)
    if game.players and setup and (setup.fits_roster or len(game.players) >= setup.players):
        return _dealt(situation, [player.name for player in game.players])
    if "setup/sign-ups" not in situation.made:
        notice = situation.notice("setup/sign-ups", "sign-ups", places=places, by_code=bool(game.rules.entry_code))
        return situation.sending("sign-ups are open", [notice])
    signups = _signups(situation)
    names = _entrants(situation, signups, places)
    if places is None or len(names) < places:
        return Waiting(f"Taking sign-ups: {len(names)} so far. It deals when the table is full, or when you say start.")
    if game.rules.entry_code or not signups.queries:
        return _dealt(situation, names)
    unclear = "\n".join(
        f'{query.post.author}, in post {query.post.number}: "{query.text}"' for query in signups.queries
    )
    text = f"The table seems full: {', '.join(names)}.\nBut these posts are not clear:\n{unclear}"
    option = Option("Deal to these players", partial(_dealt, situation, names))
    return Question(text, "a sign-up is not clear.", lambda: text, (option,), is_hold=False, fallback=option)


def _places(situation: Situation) -> int | None:
    setup = setup_of(situation.game)
    if setup is None:
        raise ModtoolError(f'{situation.opened.path} names no setup to deal. Add at its top: setup = "NAME"')
    return situation.game.rules.max_players if setup.fits_roster else setup.players


def _signups(situation: Situation) -> Signups:
    opened, game = situation.opened, situation.game
    return read_signups(opened.read(opened.source_of(game), game.rules).posts, game.moderators)


def _entrants(situation: Situation, signups: Signups, places: int | None) -> list[str]:
    """Those on the roster already come first."""
    game, code = situation.game, situation.game.rules.entry_code
    by_code = [one.sender for one in situation.messages if is_entry(code, one.subject)]
    names = [*(player.name for player in game.players), *(by_code if code else signups.players)]
    return list({same_name(name): name for name in names if not game.is_moderator(name)}.values())[:places]


def _dealt(situation: Situation, names: list[str]) -> HostMove:
    opened = situation.opened
    if len(names) > len(situation.game.players):
        plan = followed_by(opened, add_players(opened, names), deal)
    else:
        plan = deal(opened)
    return HostMove("the roles are dealt", plan, is_final=True)


def _straight_to_the_game(situation: Situation) -> HostMove:
    """In a chat everyone is present, so there is no opening post and nothing to confirm."""
    if any(one.kind is Kind.ROLE_PM for one in situation.made.values()):
        return next_phase_begun(situation)
    return situation.sending("the role PMs", role_pms(situation.opened).outgoing)


def _roles_sent(situation: Situation) -> HostMove:
    opened, rules = situation.opened, situation.game.rules
    texts = [*opening(opened).outgoing, *role_pms(opened).outgoing]
    if rules.unattended or mechanics_of(situation.game).acts_before_the_game:
        begun = next_phase_begun(situation)  # the role PMs ask for an action, so there must be a night to take it
        return replace(begun, plan=replace(begun.plan, outgoing=(*texts, *begun.plan.outgoing)))
    due = show_time(situation.now + rules.confirm_within, rules.zone)
    texts.append(situation.notice(_CONFIRM, "confirm", deadline=due, requests=situation.requests))
    return situation.sending("the opening post and the role PMs", texts)


def _gathering_confirmations(situation: Situation) -> Turning:
    game = situation.game
    confirmed = {*_signups(situation).confirmed, *map(same_name, confirmed_by_pm(situation.opened))}
    missing = [seat.name for seat in game.state.living if same_name(seat.name) not in confirmed]
    if not missing:
        return next_phase_begun(situation)
    asking = (one for one in situation.made.values() if one.kind is Kind.ROLE_PM or one.key == _CONFIRM)
    last_sent = max(one.tried or one.made for one in asking)
    due = moment(last_sent) + game.rules.confirm_within
    if situation.now <= due:
        return Waiting(f"Waiting for these to confirm: {', '.join(missing)}.", due)
    text = f"These have not confirmed their roles: {', '.join(missing)}. You can wait, or replace them."
    option = Option("Start all the same", partial(next_phase_begun, situation))
    return Question(text, "not everyone has confirmed.", lambda: text, (option,), is_hold=False)
