"""The players: from the sign-up thread to a roster that can be corrected."""

from contextlib import suppress

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import listing
from modtool.app.plans import sending
from modtool.app.setup import edits
from modtool.app.setup.side_lists import keep_side_lists
from modtool.app.setup.signups import SignupList, SignupThread, keep_signup_thread, signup_list, signup_thread
from modtool.desk.core.edit_forms import editing, typed_lines, typed_members, typed_url
from modtool.desk.core.flow import ask_first, go, previewed
from modtool.desk.core.forms import beside, number, posted, required, typed, uploaded
from modtool.desk.core.games import with_thread
from modtool.desk.core.routes import game_page, here
from modtool.errors import ModtoolError
from modtool.game.model import Player
from modtool.game.name_lists import words_in
from modtool.game.roster import parse_roster
from modtool.game.state import same_name
from modtool.roles.setups import last_deal
from modtool.schema import as_table


@game_page("roster")
def roster(opened: OpenGame) -> ResponseReturnValue:
    if posted() and (leaver := typed("remove")):
        loss = "Whatever you have typed in for them goes too, such as nicknames, an address or a role."
        if _has_details(opened, leaver):
            ask_first(opened, f"Remove {leaver}?", loss, "Remove them")
        with editing(opened):
            edits.remove_player(opened, leaver)
        return go(here("roster"), f"Removed {leaver}.")
    if posted():
        with editing(opened), beside("names"):
            players = parse_roster(uploaded("file") or required("names"), "The list")
            edits.add_to_roster(opened, players)
        return go(here("roster"), f"Added {', '.join(player.name for player in players)}.")
    seats = zip(opened.game.players, opened.game.state.seats, strict=True)
    return render_template("roster.html", seats=list(seats), is_open=not last_deal(opened.game))


@game_page("roster/player")
def player(opened: OpenGame) -> ResponseReturnValue:
    player = next((one for one in opened.game.players if one.name == typed("player")), None) or abort(404)
    if posted():
        lists = {
            "aliases": words_in(typed_lines("aliases"), player.aliases),
            "formerly": typed_members("formerly", opened, player.formerly),
        }
        with editing(opened):
            edits.correct_player(opened, player.name, {"name": typed("name"), "email": typed("email"), **lists})
        return go(here("roster"), "Saved.")
    return render_template("roster_player.html", player=player, is_open=not last_deal(opened.game))


@game_page("signups", jobs=["signups"], knows_secrets=True)
def signups(opened: OpenGame) -> ResponseReturnValue:
    if last_deal(opened.game):
        return go(here("pms/confirmations"))
    kept = signup_thread(opened)
    if posted() and typed("do") == "add":
        return _add_ticked(opened, kept)
    if posted() and typed("do") == "post" and kept:
        found = _read(opened, kept)
        plan = sending(opened, [listing("signups", found.text(), found.opened)])
        return previewed(plan, opened, "Post the list of sign-ups", then=here("signups"), is_public=True)
    if posted():
        thread = SignupThread(typed_url("thread") or required("thread"), number("places", 200) or None)
        with beside("thread"):
            _read(opened, thread)
        keep_signup_thread(opened, thread)
        return go(here("signups"))
    try:
        shown = _shown(_read(opened, kept)) if kept else {}
    except ModtoolError as error:
        shown = {"unread": error}
    return render_template("signups.html", kept=kept, game=opened.game, **shown)


def _has_details(opened: OpenGame, name: str) -> bool:
    """Whether more than a name would be lost. Anybody's role counts, so that it does not tell whose seat is fixed."""
    players = opened.game.players
    has_more = any(one.name == name and len(as_table(one)) > 1 for one in players)
    return has_more or any(map(edits.written_role, players))


def _read(opened: OpenGame, thread: SignupThread) -> SignupList:
    return signup_list(with_thread(opened, thread.url), places=thread.places)


def _shown(found: SignupList) -> dict[str, object]:
    seated = {same_name(player.name): player.name for player in found.opened.game.players}
    groups = {**{key: found.view[key] for key in ("players", "reserves", "spectators")}, "onlookers": found.onlookers}
    unseated = {key: [name for name in names if same_name(name) not in seated] for key, names in groups.items()}
    signed_up = set(map(same_name, found.view["players"]))
    gone = [name for key, name in seated.items() if key not in signed_up]
    return {"found": found, "unseated": unseated, "gone": gone, "text": found.text()}


def _add_ticked(opened: OpenGame, kept: SignupThread | None) -> ResponseReturnValue:
    if not (names := request.form.getlist("add")):
        raise ModtoolError("Tick the players to add.")
    with editing(opened):
        edits.add_to_roster(opened, [Player(name=name) for name in names])
    if kept:
        with suppress(ModtoolError):  # the host takes them in when it next reads the thread
            keep_side_lists(opened, _read(opened, kept).standing)
    return go(here("roster"), f"Added {', '.join(names)}.")
