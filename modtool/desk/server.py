"""The Flask application, and the server that offers it on this computer only."""

import importlib
import pkgutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Flask, Request, abort, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import FileSystemLoader
from waitress.server import create_server
from waitress.wasyncore import close_all
from werkzeug.exceptions import HTTPException

from modtool.desk.core.frame import furnish
from modtool.desk.core.guard import MAX_UPLOAD_BYTES, guard
from modtool.desk.core.ports import listening
from modtool.desk.core.routes import RULES
from modtool.desk.core.secrecy import keep_secrets
from modtool.desk.core.state import Desk, desk
from modtool.desk.core.work import awaited_page
from modtool.errors import FileProblems, ModtoolError, Outage

_DESK = Path(__file__).parent
_STAGES = ("setup", "day", "night", "record", "mail", "review")  # each holds pages and their templates
_REFUSALS = {
    403: ("This desk is locked", "Open it by the address that it gave when it started, or start it again."),
    404: ("There is no such page", "The game may have been moved or renamed. Go back to your games."),
    413: ("That is too large", f"The desk takes up to {MAX_UPLOAD_BYTES // 10**6} MB at once. Go back, and give less."),
    500: ("Something went wrong", "This is a fault in modtool. History shows what is recorded. Please report it."),
}


class _LastingRequest(Request):
    def close(self) -> None:
        """Work in the background may still be reading an upload. Its file closes once nothing refers to it."""


def create_app(state: Desk) -> Flask:
    app = Flask("modtool.desk")
    app.request_class = _LastingRequest
    app.extensions["desk"] = state
    guard(app)
    keep_secrets(app)
    app.before_request(awaited_page)
    furnish(app)
    app.jinja_loader = FileSystemLoader([_DESK / "templates", *(_DESK / stage / "templates" for stage in _STAGES)])
    for stage in _STAGES:
        for module in pkgutil.iter_modules([_DESK / stage], f"modtool.desk.{stage}."):
            importlib.import_module(module.name)
    for rule, view in RULES.items():
        app.add_url_rule(rule, rule, view, methods=["GET", "POST"])
    app.add_url_rule("/hidden/<name>", "hidden", _hidden_part)
    app.register_error_handler(ModtoolError, _problem_page)
    app.register_error_handler(OSError, lambda error: _problem_page(ModtoolError(str(error))))
    app.register_error_handler(HTTPException, _refusal_page)
    return app


@contextmanager
def serving(state: Desk, port: int | None = 0) -> Iterator[str]:
    """Gives the address, with its key. With port 0 the system picks a free one, and with None it is the usual one."""
    try:
        state.folder.mkdir(parents=True, exist_ok=True)
        state.folder = state.folder.resolve()
        limits: dict[str, Any] = {"threads": 8, "max_request_body_size": 10 * MAX_UPLOAD_BYTES}
        connections: dict[int, Any] = {}
        server: Any = create_server(create_app(state), connections, sockets=[listening(state.folder, port)], **limits)
    except OSError as error:
        where = error.filename or f"port {port}"
        raise ModtoolError(f"The desk cannot use {where}: {error.strerror}. Choose another.") from None
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}/?key={state.key}"
    finally:
        for host in list(state.hosts.values()):
            host.stop(seconds=5)
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: close_all(connections))  # so that a browser finds the next desk here
        loop.join(5)


def wait_until_closed(state: Desk) -> None:
    while not state.closed.wait(1):  # Windows does not interrupt a wait that has no limit
        pass


def _hidden_part(name: str) -> ResponseReturnValue:
    part = desk().hidden.get(name)
    desk().opened.put(request.path, True)
    return abort(404) if part is None else (part, {"Content-Type": "text/plain; charset=utf-8"})


def _problem_page(error: ModtoolError) -> ResponseReturnValue:
    if isinstance(error, FileProblems):
        return render_template("broken.html", title="The game file has a mistake", error=error), 409
    if isinstance(error, Outage):
        title, advice = "The forum is not answering", "Nothing is lost. Try again in a minute."
    else:
        title, advice = "That cannot be done yet", ""
    return render_template("problem.html", title=title, advice=advice, error=error), 409


def _refusal_page(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    title, advice = _REFUSALS.get(status, ("The desk did not understand that", "Go back, and try again."))
    return render_template("problem.html", title=title, advice=advice, error=None), status
