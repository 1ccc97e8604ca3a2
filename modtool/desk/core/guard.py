"""The desk opens for its owner alone."""

import hmac

from flask import Flask, abort, redirect, request
from werkzeug import Response

from modtool.desk.core.state import desk

MAX_UPLOAD_BYTES = 5_000_000
LANDING = "/static/hand.html"  # where the bookmarklet leads. Bookmarks hold this, so it must stay
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)


def guard(app: Flask) -> None:
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES, MAX_FORM_MEMORY_SIZE=MAX_UPLOAD_BYTES)
    app.before_request(_admit)
    app.after_request(_with_headers)


def is_owner() -> bool:
    return _is_own_host() and _same(request.cookies.get(_cookie_name(), ""), desk().cookie)


def _admit() -> Response | None:
    if not _is_own_host():
        abort(403)
    if request.endpoint == "static":
        return None
    if request.path == "/" and _same(request.args.get("key", ""), desk().key):
        response = redirect("/")
        response.set_cookie(_cookie_name(), desk().cookie, httponly=True, samesite="Strict")
        return response
    if not is_owner():
        abort(403)
    if request.method not in ("GET", "HEAD") and not _same(request.form.get("token", ""), desk().token):
        abort(403)
    return None


def _is_own_host() -> bool:
    """Whether the request names this computer. A web site that points its own name here sends that name."""
    port = request.environ["SERVER_PORT"]
    return request.headers.get("Host") in (f"127.0.0.1:{port}", f"localhost:{port}")


def _cookie_name() -> str:
    """The cookie's name, with the port in it: cookies do not tell ports apart, and two desks may be open."""
    return f"desk-{request.environ['SERVER_PORT']}"


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _with_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    if request.path == LANDING:  # no page that has opened it keeps a hold on it
        response.headers["Cross-Origin-Opener-Policy"] = "same-origin"
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response
