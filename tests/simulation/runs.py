"""Playing a story step by step with the checks after each, and shrinking one that breaks a promise."""

import random
import traceback
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial

from tests.simulation import answers, mail, mishaps, moderator, players, promises, themes  # noqa: F401  (each adds its acts)
from tests.simulation.promises import Broken
from tests.simulation.stories import Author
from tests.simulation.world import ACTS, PLAYERS, CannotHappen, Setting, World, act

ROUNDS_TO_SETTLE = 14


@dataclass
class Run:
    setting: Setting
    steps: list  # each is an act's name and its values
    world: World | None = None
    broken: Broken | None = None


def play_seed(seed, only=None):
    author = Author(seed)
    return play(replace(author.setting, only=only), partial(themes.steps, seed, author))


def play(setting, story):
    """`story` is a list of steps, or a function of the world that yields them."""
    run = _play_once(setting, story)
    if setting.has_twin and not run.broken:
        _compare_with_twin(run)
    return run


def _play_once(setting, story):
    run = Run(setting, [])
    random.seed(0)
    with World.of(setting) as run.world:
        try:
            for step in story(run.world) if callable(story) else story:
                run.steps.append(step)
                if not take(run.world, step):
                    run.steps.pop()
        except Broken as broken:
            run.broken = broken
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            run.world.say(traceback.format_exc())
            run.broken = Broken("Live", f"{type(error).__name__} in {where.name}", error)
    return run


def take(world, step):
    """Gives whether it could happen."""
    random.seed(f"{step[0]} {world.clock.now():%c}")
    try:
        ACTS[step[0]](world, *step[1:])
    except CannotHappen:
        return False
    finally:
        _check_new_texts(world)
    return True


def _check_new_texts(world):
    while world.checked < len(world.texts):
        world.checked += 1
        text = world.texts[world.checked - 1]
        _stop_at(world, [*promises.check_text(world, text), *themes.check_text(world, text)])


def _first(world, breaches):
    return next(iter([one for one in breaches if world.setting.only in (None, one.promise)]), None)


def _stop_at(world, breaches):
    if broken := _first(world, breaches):
        raise broken


def _compare_with_twin(run):
    """In the twin the cop sends the same PMs, but passes, so that no result goes out. A townie cannot know that."""
    cop, reader = (PLAYERS[run.setting.roles.index(role)] for role in ("cop", "vanilla-townie"))
    steps = [("order", cop, None) if step[:2] == ("order", cop) else step for step in run.steps]
    steps = [step for step in steps if step[0] != "pass_unless_twin"]
    twin = _play_once(run.setting, steps)
    run.broken = twin.broken or _first(run.world, promises.check_twins(run.world, twin.world, reader))
    if run.broken:
        run.world.log += ["", f"In the twin game, where {cop} passes:", *twin.world.log]


@act
def meanwhile(world, texts, *step):
    """That step happens in the middle of the next command, once so many texts have left."""
    due = len(world.texts) + texts

    def interrupt():
        if len(world.texts) >= due:
            world.clock.on_sleep = lambda: None
            world.say("Meanwhile:")
            _check_new_texts(world)
            with suppress(CannotHappen):
                ACTS[step[0]](world, *step[1:])

    world.clock.on_sleep = interrupt


@act
def settle(world, route="pm"):
    """Nothing more goes wrong, and the moderator answers every question. Then nothing may be owed."""
    world.mend()
    world.clock.on_sleep = lambda: None
    if world.has_printed:
        world.has_printed = False
        take(world, ("send",))
    idle = 0
    for _ in range(ROUNDS_TO_SETTLE + len(world.setting.roles)):
        take(world, ("look",))
        if take(world, ("answer", route)):
            continue
        if not (debt := _first(world, [*promises.debts(world), *themes.debts(world)])):
            return
        idle += 1
        if idle == 1:
            answers.ask_for_room(world)
            world.clock.advance(minutes=65)  # the host may hold an answer back, or try a full box only once an hour
        elif not take(world, ("answer", "pm", True)):
            raise debt
    _stop_at(world, [*promises.debts(world), Broken("Live", "the questions do not end")])


@act
def finish(world):
    """From here on the town votes for the mafia, and nobody acts at night. The game must end."""
    take(world, ("settle",))
    take(world, ("start",))
    for _ in range(2 * len(world.setting.roles)):
        if world.ledger.phase[0] == "over":
            return
        day = world.running("day")
        for person in world.ledger.players if day else ():
            if world.lynches(day) == {"open"}:
                take(world, ("vote", person, world.ledger.with_role("goon")[0]))
        if not day or day.is_ruled or day.has_edits or "open" in world.lynches(day):
            take(world, ("near_deadline", 120))
        take(world, ("settle",))
    _stop_at(world, [Broken("Live", "the game does not end")])


def shrunk(run):
    """The shortest story found that breaks the same rule, in the plainest setting."""

    def attempt(setting, steps):
        nonlocal run
        tried = play(setting, steps)
        if is_same := tried.broken is not None and tried.broken.kind == run.broken.kind:
            run = tried
        return is_same

    size = max(1, len(run.steps) // 4)
    while size:
        for end in range(len(run.steps) - 1, 0, -size):
            if end < len(run.steps):
                attempt(run.setting, run.steps[: max(0, end - size)] + run.steps[end:])
        size //= 2
    for field in fields(Setting):
        if field.name not in ("roles", "only") and getattr(run.setting, field.name) != field.default:
            attempt(replace(run.setting, **{field.name: field.default}), run.steps)
    return run
