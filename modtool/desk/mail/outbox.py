"""Every post and PM, to send or to copy and tick off."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, approve
from modtool.app.mail import other_copy
from modtool.app.mail.own_posts import add_story, own_post, with_story
from modtool.app.mail.sending import send, tick_off
from modtool.app.plans import Stale
from modtool.app.texts.batches import Batch, batches
from modtool.app.texts.pm_folders import compose_links
from modtool.desk.core.flow import go, previewed, require_fresh, tell_how_it_went
from modtool.desk.core.forms import posted, required, ticked, typed
from modtool.desk.core.games import current_name
from modtool.desk.core.open_outbox import note_results_checked, open_outbox
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import secrets_asked
from modtool.desk.core.state import desk
from modtool.render.messages import Message, SheetMessage, sheet_message

_LATEST = 15  # batches that have gone out, shown until all are asked for
_STALE = "That page was out of date, so its button did nothing. The text has changed, gone out or been taken back."


@game_page("outbox", jobs=["send"], knows_secrets=True)
def outbox(opened: OpenGame) -> ResponseReturnValue:
    found = batches(opened)
    if posted():
        return _go_on(opened) if typed("other_copy") else _carry_out(opened, found)
    if secrets_asked():
        note_results_checked(opened)
    public = open_outbox(opened)
    found = found if secrets_asked() else public.batches
    gone = [batch for batch in reversed(found) if not batch.unsent]
    shown = _asked_for(found)
    return render_template(
        "outbox.html",
        waiting=[batch for batch in found if batch.unsent],
        gone=[batch for place, batch in enumerate(gone) if place < _LATEST or ticked("all") or batch is shown],
        has_more=len(gone) > _LATEST and not ticked("all"),
        shown=shown,
        private=None if secrets_asked() else public.private,
        other_copy=other_copy.found(opened),
        handle=_handle,
        anchor=_anchor,
        row=_row,
        to_send=partial(_sheet, opened),
        thread=opened.game.thread,
        live_seconds=10,
    )


@game_page("outbox/copy", is_for_script=True, knows_secrets=True)
def words_to_copy(opened: OpenGame) -> ResponseReturnValue:
    """A text's words, fetched as its button is pressed, so that one which has changed is never pasted."""
    text = _receipt(opened, required("text"))
    words = _sheet(opened, text).message.subject if ticked("subject") else text.body
    return words, {"Content-Type": "text/plain; charset=utf-8"}


@game_page("outbox/story", knows_secrets=True)
def story_for_a_post(opened: OpenGame) -> ResponseReturnValue:
    post = _receipt(opened, required("text"))
    if post.recipient:
        raise Stale(_STALE)
    if posted() and typed("do") == "add":
        add_story(opened, post, required("story"))
        return go(here("outbox"), "Your story is added.")
    return render_template("outbox-story.html", name=post.public_title, body=with_story(post, typed("story")).body)


@game_page("outbox/write")
def write_a_post(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        plan = own_post(opened, required("story"))
        return previewed(plan, opened, "Your own post", then=here("outbox"), is_public=True)
    return render_template("outbox-write.html")


def _go_on(opened: OpenGame) -> ResponseReturnValue:
    other = other_copy.found(opened)
    if other is None or other.key != typed("other_copy"):
        raise Stale("That page was out of date, so its button did nothing.")
    return go(here("outbox"), tick_off(opened, other_copy.KEY, sent=True))


def _carry_out(opened: OpenGame, found: list[Batch]) -> ResponseReturnValue:
    texts = _chosen(opened, found)
    if typed("do") == "send":
        approve(opened, texts)
        tell_how_it_went(send(opened, [text.key for text in texts]))
        if not typed("text"):
            note_results_checked(opened)
    else:
        for text in texts:
            tick_off(opened, text.key, sent=typed("do") == "done")
    shown = _asked_for(found)
    # While a batch is being worked through, the page comes back to it.
    page = partial(here, "outbox", secrets=secrets_asked())
    return go(f"{page(open=_anchor(shown))}#{_row(texts[0])}" if shown and texts else page())


def _chosen(opened: OpenGame, found: list[Batch]) -> list[Receipt]:
    """The texts that the form names. Raises unless they are still as the page showed them."""
    if text := typed("text"):
        return [_receipt(opened, text)]
    waiting = {_handle(batch, batch.unsent): batch.unsent for batch in found}
    handles = request.form.getlist("batch")
    if not all(handle in waiting for handle in handles):
        raise Stale(_STALE)
    unseen = [text for batch in found if batch.is_secret and not secrets_asked() for text in batch.unsent]
    if any(text.needs_approval for text in unseen):
        require_fresh(opened)
    return [*(text for handle in handles for text in waiting[handle]), *unseen]


def _receipt(opened: OpenGame, handle: str) -> Receipt:
    for batch in batches(opened):
        for receipt in batch.texts:
            if _handle(batch, [receipt]) == handle and not receipt.void:
                return receipt
    raise Stale(_STALE)


def _sheet(opened: OpenGame, pm: Receipt) -> SheetMessage:
    message = Message(pm.recipient or "", pm.subject, pm.body, pm.email)
    return sheet_message(message, opened.game, compose_links(opened.game))


def _asked_for(found: list[Batch]) -> Batch | None:
    """The batch to show open: by its own button, or by a note's, which names a text."""
    keys = {typed("done"), typed("again")}
    asked = (one for one in found if _anchor(one) == typed("open") or any(text.key in keys for text in one.texts))
    return next(asked, None)


def _handle(batch: Batch, texts: Sequence[Receipt]) -> str:
    """A name for texts as they now are. A check against the game file that changes nothing leaves it the same."""
    place = repr((current_name(), batch.name, [text.recipient and text.key for text in texts]))
    return desk().edition(place, [replace(text, basis=None, as_of=None) for text in texts])


def _anchor(batch: Batch) -> str:
    return f"batch-{desk().digest(batch.name)[:12]}"


def _row(text: Receipt) -> str:
    return f"pm-{desk().digest(repr((text.recipient and text.key, text.made, text.void)))[:12]}"
