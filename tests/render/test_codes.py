"""Whatever a game file stores as a code, players are told in words."""

from dataclasses import fields, replace
from typing import Literal, get_args, get_origin

from modtool.game.events.night import DayAction, DayOutcome, Result
from modtool.night.history import NightMessages
from modtool.render.game_over import render_game_over
from modtool.render.opening import opening_post
from modtool.render.role_pm import role_message
from modtool.roles.definitions import effects, shipped_roles, shipped_tables
from modtool.roles.knowledge import flip_of
from modtool.roles.wins import Win
from modtool.settings import Rules
from tests.helpers import opened
from tests.played import CAST
from tests.render.reading import codes_in, repeats_in

NIGHT = [{"type": "night", "number": 1}]


def test_every_shipped_role_in_its_pm_its_flip_and_every_result(modtool):
    roles = tuple(shipped_roles())
    whole = opened(modtool.game([{"name": f"P{place}", "role": role} for place, role in enumerate(roles)]))
    game, plain = whole.game, whole.pm_renderer("text")
    for seat in game.state.seats:
        text = role_message(game, seat, plain, plain, {}).body
        assert codes_in(f"{text} {flip_of(game, seat).text}") == [] and repeats_in(text) == [], text

    done = (*effects(), *(f"gift-{role}" for role in roles))
    found = [("investigate", "role", one) for one in (*roles, "cop-enabler", "1-shot-bulletproof", "grey-wolf")]
    found += [("watch", "role", roles), ("follow", None, done), ("voyeur", None, done), ("track", None, "no-result")]
    found += [("detect", None, "no-motion"), ("report", None, "did-not-act")]
    yes_or_no = set(shipped_tables("readings.toml")["investigate"]) - {"team", "werewolf", "role", "gun", "arrival"}
    found += [("investigate", reads, answer) for reads in yes_or_no for answer in (reads, f"not-{reads}")]
    found += [("investigate", "team", "not-town"), ("investigate", "werewolf", "not-town")]
    found += [("investigate", "gun", "no-gun")]
    results = tuple(Result(player="P0", ability=a, reads=reads, target="P1", result=r) for a, reads, r in found)
    told = plain.render("night-news", heard=NightMessages(1, results, ()))
    assert codes_in(told) == []
    assert all(f"The role of P1: {role}." in told for role in ("PT cop", "detective", "1-shot bulletproof"))


def test_the_last_post_and_every_choice_of_every_setting(modtool):
    whole = opened(modtool.game(CAST, [{"type": "day", "number": 1}]))
    plain = whole.renderer("text")
    by_day = (DayAction(player="Ann", ability="gift-role-cop", target="Bob", outcome=o) for o in get_args(DayOutcome))
    last = render_game_over(replace(whole.game, events=(*whole.game.events, *by_day)), Win((), (), ""), plain)
    assert "gift role cop Bob" in last and codes_in(last) == []
    for setting in (one for one in fields(Rules) if get_origin(one.type) is Literal):
        for choice in get_args(setting.type):
            game = replace(whole.game, rules=replace(whole.game.rules, **{setting.name: choice}))
            assert codes_in(opening_post(game, plain)) == [], setting.name


def test_a_gift_is_used_in_the_words_that_its_pm_gives(modtool):
    cast = {"Ann": "inventor", "Bob": "cop", "Cat": "vanilla-townie", "Dan": "goon", "Eve": "fruit-vendor"}
    modtool.game([{"name": name, "role": role} for name, role in cast.items()], NIGHT)
    inventor = '[[roles]]\nname = "inventor"\n[[roles.abilities]]\ndoes = "mark"\nverb = "give"\nmark = "gift"\n'
    modtool.write("game.toml", f'{modtool.read("game.toml")}\n{inventor}gives = ["role-cop", "doctor"]\n')
    assert "give PLAYER, role cop or doctor" in modtool("pms", "Ann", "--format", "text").stdout
    modtool("night", modtool.write("1.txt", "Ann: give Bob, role cop"), "--commit")
    [gift] = [file.read_text("utf-8") for file in (modtool.folder / "night-1").glob("*Bob*.txt")]
    assert "gift role cop PLAYER" in gift and codes_in(gift) == []
    modtool("record", "day", "--post", 1), modtool("record", "night")
    for verb in ("gift role cop", "gift role-cop"):
        [result] = modtool.json("night", modtool.write("2.txt", f"Bob: {verb} Eve"))["results"]
        assert result["result"] == "fruit-vendor"
