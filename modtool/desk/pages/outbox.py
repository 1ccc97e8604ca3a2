"""Every post and PM, to send or to copy and tick off."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app import other_copy
from modtool.app.batches import Batch, batches
from modtool.app.open_game import OpenGame
from modtool.app.outbox import Receipt, approve, receipts
from modtool.app.own_posts import add_story, own_post, with_story
from modtool.app.plans import Stale
from modtool.app.pm_folders import compose_links
from modtool.app.sending import tick_off
from modtool.desk.flow import go, previewed, send_now
from modtool.desk.forms import posted, required, ticked, typed
from modtool.desk.routes import game_page, here
from modtool.desk.state import desk
from modtool.notes import info
from modtool.render.messages import Message, sheet_message

_LATEST = 15  # batches that have gone out, shown until all are asked for
_STALE = "That page was out of date, so its button did nothing. The text has changed, gone out or been taken back."


@game_page("outbox", jobs=["send"])
def outbox(opened: OpenGame) -> ResponseReturnValue:
    found = batches(opened)
    if posted():
        return _go_on(opened) if typed("other_copy") else _carry_out(opened, found)
    gone = [batch for batch in reversed(found) if not batch.unsent]
    shown = _asked_for(found)
    return render_template(
        "outbox.html",
        waiting=[batch for batch in found if batch.unsent],
        gone=[batch for place, batch in enumerate(gone) if place < _LATEST or ticked("all") or batch is shown],
        has_more=len(gone) > _LATEST and not ticked("all"),
        shown=shown,
        other_copy=other_copy.found(opened),
        handle=_handle,
        anchor=_anchor,
        row=_row,
        to_send=partial(sheet_message, game=opened.game, compose=compose_links(opened.game)),
        message=lambda text: Message(text.recipient, text.subject, text.body, text.email),
        thread=opened.game.thread,
        live_seconds=10,
    )


@game_page("outbox/copy", is_for_script=True)
def words_to_copy(opened: OpenGame) -> ResponseReturnValue:
    """Asked for as the button is pressed, so that a text which has changed meanwhile is never pasted."""
    return _receipt(opened, required("text")).body, {"Content-Type": "text/plain; charset=utf-8"}


@game_page("outbox/story")
def story_for_a_post(opened: OpenGame) -> ResponseReturnValue:
    post = _receipt(opened, required("text"))
    if post.recipient:
        raise Stale(_STALE)
    if posted() and typed("do") == "add":
        add_story(opened, post, required("story"))
        return go(here("outbox"), [info("Your story is added.")])
    return render_template("outbox-story.html", name=post.public_title, body=with_story(post, typed("story")))


@game_page("outbox/write")
def write_a_post(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        return previewed(own_post(opened, required("story")), opened, "Your own post", then=here("outbox"))
    return render_template("outbox-write.html")


def _go_on(opened: OpenGame) -> ResponseReturnValue:
    other = other_copy.found(opened)
    if other is None or other.key != typed("other_copy"):
        raise Stale("That page was out of date, so its button did nothing.")
    return go(here("outbox"), [tick_off(opened, other_copy.KEY, sent=True)])


def _carry_out(opened: OpenGame, found: list[Batch]) -> ResponseReturnValue:
    texts = _chosen(opened, found)
    if typed("do") == "send":
        approve(opened, texts)
        send_now(opened, [text.key for text in texts])
    else:
        for text in texts:
            tick_off(opened, text.key, sent=typed("do") == "done")
    shown = _asked_for(found)
    # While a batch is being worked through, the page comes back to it.
    return go(f"{here('outbox', open=_anchor(shown))}#{_row(texts[0])}" if shown and texts else here("outbox"))


def _chosen(opened: OpenGame, found: list[Batch]) -> list[Receipt]:
    """Only texts that are still as the page showed them."""
    if text := typed("text"):
        return [_receipt(opened, text)]
    waiting = {_handle(batch.unsent): batch.unsent for batch in found}
    handles = request.form.getlist("batch")
    if not all(handle in waiting for handle in handles):
        raise Stale(_STALE)
    return [text for handle in handles for text in waiting[handle]]


def _receipt(opened: OpenGame, handle: str) -> Receipt:
    for receipt in receipts(opened.records):
        if _handle([receipt]) == handle and not receipt.void:
            return receipt
    raise Stale(_STALE)


def _asked_for(found: list[Batch]) -> Batch | None:
    """By its own button, or by a note's, which names a text."""
    keys = {typed("done"), typed("again")}
    asked = (one for one in found if _anchor(one) == typed("open") or any(text.key in keys for text in one.texts))
    return next(asked, None)


def _handle(texts: Sequence[Receipt]) -> str:
    """A check against the game file that finds nothing to change leaves it the same."""
    return desk().digest(repr([replace(text, basis=None, as_of=None) for text in texts]))


def _anchor(batch: Batch) -> str:
    return f"batch-{desk().digest(batch.name)[:12]}"


def _row(text: Receipt) -> str:
    return f"pm-{desk().digest(repr((text.key, text.made, text.void)))[:12]}"
