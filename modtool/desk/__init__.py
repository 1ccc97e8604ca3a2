"""The desk: a local web page from which a moderator runs a game. It is a front over `app`, and holds no rule.

To add a page, put a module in its stage's folder (each is imported by itself) and a template in `templates/` there:

    @game_page("deal", jobs=["deal"])           # /g/GAME/deal; a fix for that job becomes a button that leads here
    def deal(opened: OpenGame) -> ResponseReturnValue:
        if posted():
            with beside("setup"):               # an error in here is shown beside that field
                plan = dealing.deal(opened, typed("setup"))
            return previewed(plan, opened, "Deal the roles")    # preview, stale check, commit, send or outbox
        return render_template("deal.html")     # extends base.html; the macros are in ui.html

When a POST raises a `ModtoolError`, the view is called again with `posted()` false, and the macros show the error and
what was typed. Every view runs in the background, so a slow one shows progress by itself. `@desk_page` is for a page
that has no game. Templates may have no inline script or style. `tests/desk/visitor.py` drives the pages in a browser.

Until the secrets are asked for, a view draws its page from the public game, and a preview keeps its plan behind one
button. A page that is secret as a whole names a `gate`. One that `knows_secrets` puts them inside
`{% call ui.secret(...) %}`, and `tests/desk/core/test_secrets.py` checks that nothing else depends on them.
"""
