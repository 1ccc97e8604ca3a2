"""The message that wakes a silent player."""

from modtool.game.model import Game
from modtool.game.timeline import days_of
from modtool.render.dialects import safe_url
from modtool.render.marked import Marked
from modtool.render.templates import Renderer
from modtool.times import show_duration


def render_prod(game: Game, player: str, number: int, renderer: Renderer) -> Marked:
    """Writes a prod. `number` counts it among that player's."""
    rules = game.rules
    days = days_of(game)
    thread = days[-1].thread if days else None
    return renderer.render(
        "prod",
        player=player,
        title=game.title,
        thread=safe_url(thread or game.thread),
        number=number,
        is_last=rules.max_prods is not None and number >= rules.max_prods,
        answer_within=show_duration(rules.prod_answer),
    )
