"""Questions about the setup. A command only warns of these, but nobody reads the warnings of a host."""

from collections.abc import Iterator
from functools import partial

from modtool.app.core.outgoing import Kind
from modtool.app.setup.edits import change_heading, change_settings
from modtool.game.draws import new_seed
from modtool.host.core.situation import Option, Question, Situation
from modtool.roles.deal import may_have_governor, setup_doubts
from modtool.roles.local_words import written_doubts
from modtool.roles.setups import setup_of

SHORTEST_SEED = 32  # characters; a shorter one is a word or a number that a player could hit on
TWILIGHTS = ("2 hours", "12 hours")


def open_caution(situation: Situation) -> Question | None:
    """The first that has no answer. They come at the first look, while the moderator is still there."""
    if not situation.auto or not situation.game.rules.venue.has_moderator:
        return None
    cautions = (*_before_the_deal(situation), *_before_the_role_pms(situation), *_twilight(situation))
    return next((question for question in cautions if not situation.times_answered(question.about)), None)


def _before_the_deal(situation: Situation) -> Iterator[Question]:
    game = situation.game
    if game.state.phase != "setup" or game.state.has_roles or (setup := setup_of(game)) is None:
        return
    if game.seed and len(game.seed) < SHORTEST_SEED:
        renewing = partial(
            situation.sending, "the seed is new", job=partial(change_heading, typed={"seed": new_seed()})
        )
        text = "The game's seed is short. Whoever guesses it can work out every role from the commitment."
        yield _question(situation, text, "Keep it: this is a trial", Option("Make a new seed", renewing))
    for doubt in setup_doubts(game, setup):
        yield _meant(situation, doubt)


def _before_the_role_pms(situation: Situation) -> Iterator[Question]:
    if situation.game.state.phase == "setup" and not any(
        one.kind is Kind.ROLE_PM for one in situation.receipts_by_key.values()
    ):
        yield from (_meant(situation, doubt) for doubt in written_doubts(situation.game))


def _twilight(situation: Situation) -> Iterator[Question]:
    def waiting(length: str) -> Option:
        job = partial(change_settings, typed={"pardon_time": length})
        return Option(f"Wait {length} after every vote", partial(situation.sending, f"I wait {length}", job=job))

    if situation.game.rules.pardon_time is None and may_have_governor(situation.game):
        text = (
            "A governor needs time to pardon, between the vote and the flip. If I wait, I do so after every vote, "
            "whether or not a governor lives, and the rules in the opening post say so."
        )
        yield _question(situation, text, "Flip at once", *map(waiting, TWILIGHTS))


def _meant(situation: Situation, doubt: str) -> Question:
    text = f"Check this first: {doubt}\nIf you change the game, I go on by myself."
    return _question(situation, text, "That is what I mean")


def _question(situation: Situation, text: str, going_on: str, *others: Option) -> Question:
    options = (*others, Option(going_on, partial(situation.sending, "I go on")))
    return Question(f"caution/{text}", "there is something to check.", lambda: text, options, is_hold=False)
