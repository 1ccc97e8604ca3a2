"""The deal, the role PMs, who has confirmed, and the opening post."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import listing, receipts
from modtool.app.core.outgoing import Kind
from modtool.app.mail.fit import with_objections
from modtool.app.mail.inbox import read_inbox
from modtool.app.plans import Plan, sending
from modtool.app.setup import deal as dealing
from modtool.app.setup import pms as first_texts
from modtool.app.setup import signups
from modtool.app.setup.checklist import checklist, everyone_has_a_role, misfits
from modtool.app.setup.edits import with_seed
from modtool.app.texts.role_texts import first_post
from modtool.desk.core.flow import attempted, go, in_secret, previewed
from modtool.desk.core.forms import beside, posted, required, ticked, typed, uploaded
from modtool.desk.core.routes import game_page, here
from modtool.notes import Note
from modtool.roles.knowledge import title_of
from modtool.roles.setups import last_deal

_MARKUPS = {"bbcode": "BBCode", "markdown": "Markdown", "text": "plain text"}


@game_page("deal", jobs=["deal"], knows_secrets=True)
def deal(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    if posted():
        opened = with_seed(opened)
        plan = attempted(partial(_dealing, opened))
        openly = plan.notes if isinstance(plan, Plan) else ()  # they are of the account, and tell no role
        return previewed(plan, opened, "Deal the roles", then=here("setup"), openly=openly)
    return render_template(
        "deal.html",
        game=game,
        is_dealt=bool(last_deal(game)),
        steps={step.name: step for step in checklist(opened)},
        misfits=misfits(game),
        roles=[(seat, title_of(game, seat)) for seat in game.state.seats] if everyone_has_a_role(game) else [],
    )


@game_page("pms", jobs=["pms"], knows_secrets=True)
def pms(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        plan = attempted(partial(_role_pms, opened))
        return previewed(plan, opened, "Role PMs", then=here("setup"), records=False)
    states = {one.recipient: one.state for one in receipts(opened.records) if one.kind is Kind.ROLE_PM and not one.void}
    return render_template(
        "pms.html",
        game=opened.game,
        everyone_has_a_role=everyone_has_a_role(opened.game),
        states=states,
        step=next(step for step in checklist(opened) if step.name == "pms"),
        misfits=misfits(opened.game),
    )


@game_page("pms/confirmations", knows_secrets=True)
def confirmations(opened: OpenGame) -> ResponseReturnValue:
    opened = replace(opened, inbox=True)
    if not everyone_has_a_role(opened.game):
        return render_template("confirmations.html", found=None)
    if posted() and typed("do") == "post":
        plan = sending(opened, [listing("signups", signups.signup_list(opened).text(), opened)])
        return previewed(plan, opened, "Post who has yet to confirm", then=here("pms/confirmations"), is_public=True)
    if posted():
        return go(here("pms/confirmations"), *_take_confirmations(opened))
    found = signups.signup_list(opened)
    notes = found.notes if opened.game.rules.public_votes else list(map(in_secret, found.notes))  # they quote posts
    return render_template("confirmations.html", found=found, notes=notes, ticked_off=signups.ticked_off(opened))


@game_page("opening", jobs=["opening"], knows_secrets=True)
def opening(opened: OpenGame) -> ResponseReturnValue:
    if opened.game.state.phase == "setup" and (reasons := misfits(opened.game)):
        return render_template("opening.html", game=opened.game, misfits=reasons)
    plan = first_texts.opening(opened)
    if posted():
        return previewed(plan, opened, "The opening post", then=here("setup"), is_public=True)
    markups = {name: first_post(opened, format).body for format, name in _MARKUPS.items()}
    return render_template("opening.html", game=opened.game, plan=plan, markups=markups)


def _take_confirmations(opened: OpenGame) -> Sequence[Note | str]:
    if typed("do") == "inbox":
        return [*read_inbox(opened), "The inbox has been read."]
    if typed("do") == "paste":
        with beside("pms"):
            return signups.tick_off_pasted(opened, uploaded("file") or required("pms"))
    signups.tick_off(opened, request.form.getlist("confirmed"))
    return ["Saved."]


def _dealing(opened: OpenGame) -> Plan:
    """Plans the deal, keeping only its warnings, since the checklist says what is next."""
    plan = with_objections(opened, dealing.deal(opened, opened.game.setup, again=ticked("again")))
    return replace(plan, once_committed=_warnings(plan.once_committed))


def _role_pms(opened: OpenGame) -> Plan:
    plan = first_texts.role_pms(opened, typed("player"))
    return replace(plan, notes=tuple(note for note in plan.notes if note.level in ("warning", "secret")))


def _warnings(notes: tuple[Note, ...]) -> tuple[Note, ...]:
    return tuple(note for note in notes if note.level == "warning")
