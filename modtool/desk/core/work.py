"""Every view runs in the background. One that is slow shows its progress, and the desk stays free."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from urllib.parse import quote, urlencode

from flask import copy_current_request_context, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from modtool.desk.core.secrecy import secrets_asked
from modtool.desk.core.state import desk
from modtool.progress import Progress

PATIENCE_SECONDS = 2.0


class Work(Progress):
    def __init__(self) -> None:
        self.has_secrets = secrets_asked()
        self.shows_numbers = self.has_secrets or request.method == "GET"  # a form may send PMs, whose number is secret
        self.page: Future[ResponseReturnValue] = Future()
        self.doing, self.done, self.left = "", 0, 0

    def step(self, task: str, left: int) -> None:
        self.doing = task
        if self.shows_numbers:
            self.done, self.left = self.done + 1, left

    def wait(self, why: str) -> None:
        self.doing = why

    def wait_to_send(self, why: str) -> None:
        self.wait(f"{why} It is safe to close the desk: the rest stays in the outbox, to be sent from there.")

    def finish(self) -> None:
        self.done = self.left = 0


def progress() -> Progress:
    found: Progress = request.environ.get("desk.work") or Progress()
    return found


def is_live_update() -> bool:
    """Whether the request is from an open page's script, asking what is new."""
    return "X-Live" in request.headers


def in_background(view: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    if is_live_update():
        return view()
    work = request.environ["desk.work"] = Work()

    @copy_current_request_context
    def run() -> None:
        try:
            work.page.set_result(view())
        except Exception as error:
            work.page.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if wait([work.page], PATIENCE_SECONDS).done:
        return work.page.result()
    name = secrets.token_hex(8)
    desk().work.put(name, work)
    asked = {"secrets": str(desk().showing)} if secrets_asked() else {}
    return redirect(_own_address(work=name, **asked), 303)


def awaited_page() -> ResponseReturnValue | None:
    """The answer to an address with ?work=NAME: how far the work is, or the page that it has made."""
    name = request.args.get("work")
    if name is None or request.method != "GET":
        return None
    work: Work | None = desk().work.get(name)
    if work and work.has_secrets and not secrets_asked():  # they have been hidden since
        work = None
    if is_live_update():
        if work is None or work.page.done():
            return jsonify(ready=True)
        return jsonify(ready=False, doing=work.doing, done=work.done, left=work.left)
    if work is None:
        return redirect(_own_address())
    if not work.page.done():
        return render_template("working.html")
    desk().work.take(name)
    return work.page.result()


def _own_address(**added: str) -> str:
    kept = [(name, value) for name, value in request.args.items(multi=True) if name not in ("work", *added)]
    return f"/{quote(request.path.lstrip('/'))}?{urlencode([*kept, *added.items()])}".rstrip("?")
