"""What every step of a night needs: the game, the players, the rulings, and a place for what it has to say."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from modtool.game.events.draws import Draw
from modtool.game.model import Game
from modtool.night.cast import Cast
from modtool.night.rulings import Rulings
from modtool.settings import Rules


@dataclass(frozen=True)
class Desk:
    game: Game
    cast: Cast
    rulings: Rulings
    questions: list[str] = field(default_factory=list)  # the night cannot be committed while there is one
    notes: list[str] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)

    @property
    def rules(self) -> Rules:
        return self.game.rules

    def ask(self, question: str) -> None:
        if question not in self.questions:
            self.questions.append(question)

    def draw(self, what: str, options: Sequence[str]) -> str:
        """A fair pick that `verify` can check. `what` must not repeat within a night."""
        options = sorted(options)
        if len(options) == 1:
            return options[0]
        if not self.game.seed:
            self.ask(
                f"The {what} has to be drawn, but the game file has no seed. "
                'Choose in the actions file yourself, or add a long random seed = "..." at the top of the game file.'
            )
            return options[0]
        self.draws.append(Draw.from_seed(self.game.seed, f"night {self.game.state.number}: {what}", options))
        return self.draws[-1].result
