from dataclasses import fields
from random import Random
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.game.events.phases import Day, Night
from modtool.game.ledger import entry_text
from modtool.game.reader import read_game
from modtool.night.history import with_events
from modtool.render.dialects import Dialect
from modtool.render.night import night_texts
from modtool.render.templates import Renderer
from modtool.roles.definitions import shipped_roles
from modtool.roles.seats import abilities_of
from modtool.settings.roles import NightSettings
from tests.helpers import game_text
from tests.night.nights import night_game, players, resolve

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus"]
TANGLING = ["roleblocker", "jailkeeper", "bus-driver", "redirector", "deflector", "rolestopper", "bodyguard", "goon"]
ROLES = [name for name in shipped_roles() if name != "enabler"] + TANGLING * 6
MODIFIERS = ["weak", "loyal", "ascetic", "macho", "strongman", "ninja", "1-shot", "lover", "bulletproof", "compulsive"]
MODIFIERS += ["disloyal", "lazy", "indecisive", "personal", "loud", "switched", "insane", "suspicious"]
LASTING = ["arsonist", "arsonist", "firefighter", "poisoner", "poison-doctor", "inventor", "shield", "kill-detective"]
LASTING += ["cult-leader"]
RENDERER = Renderer(Dialect())
seeds = st.integers(0, 10**9)


def random_night(chance, roles=ROLES):
    rules = {field.name: chance.choice(get_args(field.type) or (True, False)) for field in fields(NightSettings)}
    # The settings that ask for the order of submission are left out.
    rules |= {"tied_loop": chance.choice(["all-fail", "random"]), "team_choice": "last"}
    roster = [
        {"name": name, "role": chance.choice(roles), "modifiers": chance.sample(MODIFIERS, chance.choice([0, 0, 1, 2]))}
        for name in NAMES
    ]
    game = night_game(roster, **rules)
    return game, random_lines(game, chance)


def random_lines(game, chance):
    lines, killed = [], False
    for seat in game.state.living:
        if abilities := [ability for ability in abilities_of(game, seat) if not (killed and ability.team_kill)]:
            ability = chance.choice(abilities)
            killed |= ability.team_kill
            gift = f", {chance.choice(ability.gives)}" if ability.gives else ""
            text = ": trust nobody" if ability.tells == "message" else ""
            lines.append(f"{seat.name}: {ability.verb} {', '.join(chance.sample(NAMES, ability.targets))}{gift}{text}")
    return lines


def texts(game, report):
    after = with_events(game, report.events)
    night = night_texts(after, RENDERER, RENDERER, RENDERER)
    return night.post, {message.recipient: message for message in night.messages}


@settings(max_examples=120)
@given(seeds)
def test_resolution_ends_and_line_order_never_matters(seed):
    chance = Random(seed)
    game, lines = random_night(chance)
    first, second = (resolve(game, "\n".join(chance.sample(lines, len(lines)))) for _ in range(2))
    assert (first.events, first.loops, first.questions) == (second.events, second.loops, second.questions)


@settings(max_examples=40)
@given(seeds)
def test_over_several_nights_line_order_never_matters_and_the_record_reads_back(seed):
    chance = Random(seed)
    game, _ = random_night(chance, LASTING * 15 + ROLES)
    for number in range(2, 6):
        lines = random_lines(game, chance)
        first, second = (resolve(game, "\n".join(chance.sample(lines, len(lines)))) for _ in range(2))
        assert (first.events, first.loops, first.questions) == (second.events, second.loops, second.questions)
        post, _ = texts(game, first)
        assert {name for name in NAMES if name in post} == set(first.deaths)
        game = with_events(game, [*first.events, Day(number=number), Night(number=number)])
    written = game_text(NAMES, []) + "".join(map(entry_text, game.events))
    assert read_game(written, "game.toml").events == game.events


@given(seeds)
def test_a_night_reads_back_from_the_game_file_as_it_was_written(seed):
    game, lines = random_night(Random(seed))
    events = resolve(game, "\n".join(lines)).events
    written = game_text(NAMES, [{"type": "night", "number": 1}]) + "".join(map(entry_text, events))
    assert read_game(written, "game.toml").events[1:] == events


@given(seeds)
def test_a_message_names_only_whom_its_reader_targeted_or_was_told_of(seed):
    game, lines = random_night(Random(seed))
    report = resolve(game, "\n".join(lines))
    post, messages = texts(game, report)
    assert {name for name in NAMES if name in post} == set(report.deaths)
    for reader, message in messages.items():
        own = [entry for entry in (*report.dawn.results, *report.dawn.notices) if entry.player == reader]
        if not any(event.type == "become" and event.player == reader for event in report.events):
            assert all(name == reader or name in repr(own) for name in NAMES if name in message.body)
        assert game.rules.tell_dead or reader not in report.deaths


@given(st.permutations(["roleblocker", "jailkeeper", "alien"]), st.sampled_from(["goon", "vigilante", "sk"]))
def test_texts_do_not_tell_who_blocked_or_who_killed(blockers, killer):
    def seen(blocker, killer, blocking, killing):
        roster = [*players("Ann cop, Bob"), {"name": blocking, "role": blocker}, {"name": killing, "role": killer}]
        game = night_game(roster, tell_blocked=True)
        verb = abilities_of(game, game.state[blocking])[0].verb
        return texts(game, resolve(game, f"Ann: check Bob\n{blocking}: {verb} Ann\n{killing}: kill Bob"))

    assert seen(blockers[0], killer, "Cat", "Dan") == seen(blockers[1], "goon", "Dan", "Cat")


@given(
    st.lists(
        st.sampled_from([*NAMES[:3], "mod", "kill", "swap", "force", "result", "9:00", *':,;"[]()#@\t\n ']), max_size=12
    )
)
def test_any_words_give_a_report(words):
    report = resolve(night_game("Ann bus-driver, Bob goon, Cat cop"), " ".join(words))
    assert all(verdict.reason for verdict in report.verdicts if verdict.status != "counted")
