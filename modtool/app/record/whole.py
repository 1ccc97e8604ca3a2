"""The moderator's word that a thread with gaps, or a saved one that stops early, lacks no vote."""

from modtool.app.core.loader import Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan, recording
from modtool.day.wholeness import gaps_in
from modtool.errors import ModtoolError
from modtool.game.events.votes import Whole
from modtool.notes import fix
from modtool.posts import listed


def whole(opened: OpenGame) -> Plan:
    state = opened.game.state
    if state.phase not in ("setup", "day") or state.ended:
        raise ModtoolError("No day is running.", fix("See what comes next", "status"))
    loaded = load(opened, Scope())
    loaded.require_thread()
    if opened.game.rules.voting == "private":
        raise ModtoolError("This game's votes are private, so no thread decides its days.")
    if not loaded.thread.posts:
        raise ModtoolError(f"No post of {loaded.thread.source} can be read. Check that it is the right thread.")
    last, gaps = loaded.thread.posts[-1], gaps_in(loaded.count, loaded.thread)
    event = Whole(post=last.number, post_id=last.id, time=opened.now(), gaps=tuple(map(str, gaps)))
    without = f", without {listed(gaps)}" if gaps else ""
    return recording(opened, [event], f"the thread is whole as it stands at post {last.number}{without}")
