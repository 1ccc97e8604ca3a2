"""Shuffle what a reader may not know: nothing that they read may change.

A game with other cards or texts adds to DECKS, `private_texts` and `public_texts`.
"""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.game.draws import Draws
from modtool.render.dialects import dialect_for
from modtool.render.opening import opening_post
from modtool.render.role_pm import role_message
from modtool.render.templates import Renderer
from modtool.roles.chat_links import chat_links
from modtool.roles.deal import make_deal
from modtool.roles.setups import parse_setup
from tests.helpers import make_game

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
