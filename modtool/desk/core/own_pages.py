"""A page that styles itself. Its template may be the moderator's own, so it runs in a sandbox, with no script."""

from flask import Response, make_response

from modtool.desk.core.forms import ticked

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; form-action 'none'; "
    "sandbox allow-popups allow-popups-to-escape-sandbox"
)


def sandboxed(page: str, name: str) -> Response:
    """`name` is the file's, if the page is asked for as a download."""
    response = make_response(page.encode(errors="replace"))
    response.headers["Content-Security-Policy"] = _POLICY
    if ticked("download"):
        response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
