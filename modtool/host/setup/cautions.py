"""Questions about the setup. A command only warns of these, but nobody reads the warnings of a host."""

from collections.abc import Iterator
from functools import partial

from modtool.app.core.chats import open_to_guests
from modtool.app.core.outgoing import Kind
from modtool.app.setup.edits import change_heading, change_settings
from modtool.app.setup.theme import theme_doubts
from modtool.game.draws import new_seed
from modtool.host.core.chat_upkeep import about_guests
from modtool.host.core.situation import Option, Question, Situation
from modtool.phrasebook import Phrase, Words
from modtool.roles.deal import may_have_governor, setup_doubts
from modtool.roles.problems import written_doubts
from modtool.roles.setups import setup_of

SHORTEST_SEED = 32  # characters; a shorter one is a word or a number that a player could hit on
TWILIGHTS = ("2 hours", "12 hours")


def open_caution(situation: Situation) -> Question | None:
    """The first caution that has no answer. They come at the first look, while the moderator is still there."""
    if not situation.auto or not situation.game.rules.venue.has_moderator:
        return None
    cautions = (*_before_the_deal(situation), *_before_the_role_pms(situation), *_twilight(situation))
    return next((question for question in cautions if not situation.times_answered(question.about)), None)


def _before_the_deal(situation: Situation) -> Iterator[Question]:
    game = situation.game
    if game.state.phase != "setup" or game.state.has_roles or (setup := setup_of(game)) is None:
        return
    if game.seed and len(game.seed) < SHORTEST_SEED:
        job = partial(change_heading, typed={"seed": new_seed()})
        renewing = situation.option("Make a new seed", "the seed is new", job=job)
        text = "The game's seed is short. Whoever guesses it can work out every role from the commitment."
        yield _question(situation, "short-seed", text, "Keep it: this is a trial", renewing)
    yield from (_meant(situation, doubt) for doubt in setup_doubts(game, setup))


def _before_the_role_pms(situation: Situation) -> Iterator[Question]:
    if situation.game.state.phase == "setup" and not situation.standing(Kind.ROLE_PM):
        yield from (
            _meant(situation, doubt) for doubt in (*written_doubts(situation.game), *theme_doubts(situation.game))
        )
        for note in open_to_guests(situation.opened):
            text = f"{note}\nOnce it is private, I go on by myself."
            yield _question(situation, about_guests(note), text, "Send its link all the same")


def _twilight(situation: Situation) -> Iterator[Question]:
    def waiting(length: str) -> Option:
        job = partial(change_settings, typed={"pardon_time": length})
        return situation.option(f"Wait {length} after every vote", f"I wait {length}", job=job)

    if situation.game.rules.pardon_time is None and may_have_governor(situation.game):
        text = (
            "A governor needs time to pardon, between the vote and the flip. If I wait, I do so after every vote, "
            "whether or not a governor lives, and the rules in the opening post say so."
        )
        yield _question(situation, "twilight", text, "Flip at once", *map(waiting, TWILIGHTS))


def _meant(situation: Situation, doubt: Words) -> Question:
    text = f"Check this first: {doubt}\nIf you change the game, I go on by myself."
    return _question(situation, _without_its_words(doubt), text, "That is what I mean")


def _without_its_words(value: object) -> object:
    """A phrase as its code and values."""
    if isinstance(value, Phrase):
        return value.code, {name: _without_its_words(value.values[name]) for name in sorted(value.values)}
    return list(map(_without_its_words, value)) if isinstance(value, list | tuple) else str(value)


def _question(situation: Situation, about: object, text: str, going_on: str, *others: Option) -> Question:
    """The answer is stored under `about` for the whole game, so that holds no wording."""
    options = (*others, situation.option(going_on, "I go on"))
    return Question(f"caution/{about}", "there is something to check.", lambda: text, options, is_hold=False)
