"""Shuffle what a reader may not know: nothing that they read may change."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.day.count import count_day
from modtool.game.draws import Draws
from modtool.game.events.night import Choice, Round
from modtool.game.events.phases import Day
from modtool.game.events.seats import ModifierChange
from modtool.night.history import with_events
from modtool.render.announcements import render_phase
from modtool.render.count import render_count
from modtool.render.dialects import dialect_for
from modtool.render.night import night_texts
from modtool.render.opening import opening_post
from modtool.render.role_pm import role_message
from modtool.render.templates import Renderer
from modtool.roles.deal import make_deal
from modtool.roles.definitions import deck_of
from modtool.roles.knowledge import chat_links
from modtool.roles.setups import parse_setup, setup_of
from modtool.submissions.lines import read_submissions
from modtool.variants import mechanics_of
from modtool.variants.one_night.play import night_of
from tests.helpers import START, make_game, make_thread
from tests.variants.tables import NIGHT, deal_event

DECKS = [
    "matrix6",
    "newd3",
    "goon, godfather, traitor, miller, hated vt, loved cop, 2 mason, vt",
    "encryptor, mafia neighbor, neighbor, miller doctor, sk, lover cop, lover vt, joat, hated traitor",
]
CHATS = {kind: f"https://chat.example/{kind}" for kind in ("mafia", "mason", "neighbor")}
RENDERER = Renderer(dialect_for(None))
SEED = "5eed" * 16


def private_texts(game, seat):
    return [role_message(game, seat, RENDERER, RENDERER, chat_links(game))]


def public_texts(game):
    return [opening_post(game, RENDERER).replace(game.events[0].commitment, "")]


def dealt(deck, seed, open_setup=True):
    rules = {"open_setup": open_setup, "chats": [f"{kind}: {url}" for kind, url in CHATS.items()]}
    game, setup = make_game([f"P{n}" for n in range(9)], events=(), rules=rules, seed=seed), parse_setup(deck)
    return replace(game, events=(make_deal(game, setup, seed),))


def with_seats(game, seats):
    return replace(game, events=(replace(game.events[0], seats=tuple(seats)),))


def circles(seat):
    """Stated here and not taken from the catalogue, so that a mistake there shows."""
    shared = {"mason", "neighbor", "lover"} & {seat.role, *seat.modifiers}
    return shared | ({"mafia"} if seat.team == "mafia" and seat.role != "traitor" else set())


def shuffled_for(game, reader, draws):
    seats = list(game.events[0].seats)
    unknown = [seat for seat in seats if seat is not reader and not circles(seat) & circles(reader)]
    names = [seat.player for seat in unknown]
    moved = dict(zip(names, draws.shuffled(names), strict=True))
    return with_seats(
        game, (replace(s, player=moved.get(s.player, s.player), partner=moved.get(s.partner, s.partner)) for s in seats)
    )


@settings(max_examples=25)
@given(st.sampled_from(DECKS), st.text(min_size=1, alphabet="0123456789abcdef"), st.booleans())
def test_shuffling_what_a_reader_may_not_know_changes_nothing_they_read(deck, seed, open_setup):
    game = dealt(deck, seed, open_setup)
    for reader in game.events[0].seats:
        other = shuffled_for(game, reader, Draws(seed, reader.player))
        texts = private_texts(game, game.state[reader.player])
        assert texts == private_texts(other, other.state[reader.player])
        assert {kind for kind, url in CHATS.items() if url in str(texts)} == circles(reader) - {"lover"}
    assert public_texts(game) == public_texts(other) == public_texts(dealt(deck, seed + "0", open_setup))


def test_a_pm_does_not_tell_which_variant_was_drawn():
    texts = {}
    for game in (dealt("newd3", str(n)) for n in range(30)):
        for seat in (seat for seat in game.state.seats if seat.team == "town" and seat.role != "mason"):
            own = private_texts(game, seat)
            assert texts.setdefault((seat.name, seat.role), own) == own


def test_what_is_hidden_from_its_holder_reads_as_if_it_were_not_there():
    game = dealt(DECKS[2], SEED)
    first, *rest = game.events[0].seats

    def pm(role, *modifiers):
        changed = with_seats(game, (replace(first, role=role, team="town", modifiers=modifiers), *rest))
        return private_texts(changed, changed.state[first.player])

    assert pm("vanilla-townie") == pm("miller") == pm("vanilla-townie", "hated") == pm("miller", "loved")
    assert pm("cop") == pm("cop", "miller", "hated") != pm("cop", "miller", "self-aware")


@settings(max_examples=12)
@given(st.sampled_from(["village", "table", "roulette"]), st.text(min_size=1, alphabet="0123456789abcdef"))
def test_the_same_holds_in_each_presets_own_game(preset, seed):
    game = make_game([f"P{n}" for n in range(9)], events=(), rules={"preset": preset}, seed=seed)
    game = replace(game, events=(make_deal(game, setup_of(game), seed),))
    for reader in game.events[0].seats:
        other = shuffled_for(game, reader, Draws(seed, reader.player))
        assert private_texts(game, game.state[reader.player]) == private_texts(other, other.state[reader.player])
    assert public_texts(game) == public_texts(other)


def after_the_night(game):
    texts = night_texts(game, RENDERER, RENDERER, RENDERER)
    return texts.post, {message.recipient: message for message in texts.messages}


def roulette_morning(chance, doomed):
    """Everything that the town reads, after a night whose secrets are drawn. The doomed die one way or the other."""
    townies = [f"P{n}" for n in range(7)]
    players = [{"name": name, "role": "vt" if name in townies else "goon"} for name in (*townies, "Goon", "Thug")]
    game = make_game(players, [NIGHT], {"preset": "roulette"})
    shot = [name for name in doomed if chance.random() < 0.5]
    hated = {name: 6 if name in doomed and name not in shot else chance.randint(0, 1) for name in townies}
    game = with_events(game, [ModifierChange(player=name, add=("hated",) * times) for name, times in hated.items()])
    lines = [f"{name}: {'fire' if name in shot else chance.choice(['fire', 'bow out'])}" for name in townies]
    lines.append(f"Goon: load {', '.join(shot)}" if shot else f"Goon: hate {chance.choice(townies)}")
    game = with_events(
        game, mechanics_of(game).night(game, read_submissions("\n".join(lines), "n", game, START)).events
    )
    post, messages = after_the_night(game)
    assert messages.keys() == {"Goon", "Thug"}
    day = with_events(game, [Day(number=2, post=1)])
    count = count_day(day, make_thread("Goon: <b>Vote: Thug</b>", "Thug: <b>Vote: P6</b>"), START)
    pms = [private_texts(day, seat) for seat in day.state.living if seat.name in townies]
    return post, render_phase(day, RENDERER, START), render_count(count, RENDERER), pms


@settings(max_examples=10)
@given(st.integers(), st.sets(st.sampled_from(["P0", "P2", "P5"]), max_size=2))
def test_roulette_shows_nothing_of_hated_guns_or_the_way_of_a_death(seed, doomed):
    assert roulette_morning(Random(seed), sorted(doomed)) == roulette_morning(Random(seed + 1), sorted(doomed))


SEATS = [f"P{n}" for n in range(5)]
PACK = {"werewolf", "alpha-wolf", "mystic-wolf", "dream-wolf"}
SHOWS = {"sentinel", "revealer", "curator", "village-idiot", "doppelganger"}  # these change what others see


def one_night_texts(cards, choose):
    """All that P0 reads, in public and in private. The last three cards are the center."""
    deal = deal_event({name: [card] for name, card in zip(SEATS, cards, strict=False)}, cards[len(SEATS) :])
    game = make_game(SEATS, [deal, NIGHT], {"preset": "one-night", "curator_shows": True}, seed=SEED)
    texts = [public_texts(game), private_texts(game, game.state["P0"])]
    while not (night := night_of(game)).is_over:
        choices = tuple(Choice(card=turn.card, step=turn.step.key, targets=choose(turn)) for turn in night.turns)
        game = with_events(game, [Round(choices=choices)])
        post, messages = after_the_night(game)
        texts += [post, messages.get("P0")]
    return texts


@pytest.mark.parametrize("own", deck_of("one-night"))
def test_one_night_tells_a_player_nothing_of_cards_and_moves_that_they_did_not_see(own):
    chance = Random(own)
    cards = [own, *chance.sample([card for card in (*deck_of("one-night"), "werewolf", "mason") if card != own], 7)]
    places = [*SEATS, "center.1", "center.2", "center.3"]
    mine = {}
    texts = one_night_texts(
        cards, lambda turn: mine.setdefault(turn.step, chance.choice(turn.options)) if turn.player == "P0" else ()
    )
    touched = {"P0", *(target for targets in mine.values() for target in targets)}
    roles = {own, *(cards[places.index(mine[step][0])] for step in mine if step.name == "doppelganger")}
    met = (PACK if roles & {*PACK, "minion"} - {"dream-wolf"} else set()) | (roles & {"mason"})

    def unseen(turn):
        if turn.player == "P0":
            return mine[turn.step]
        moves_mine = turn.player in touched or ("center.wolf" in touched and turn.step.name == "alpha-wolf")
        options = [] if moves_mine or SHOWS & {*turn.step.roles} else [o for o in turn.options if not touched & {*o}]
        return chance.choice(options or [()])

    free = [n for n, place in enumerate(places) if place not in touched and cards[n] not in met]
    moved = dict(zip(free, chance.sample(free, len(free)), strict=True))
    assert one_night_texts([cards[moved.get(n, n)] for n in range(len(cards))], unseen) == texts
