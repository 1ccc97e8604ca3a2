import os
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.game.draws import Draws, draw_one
from modtool.game.events.votes import Reset
from modtool.game.ledger import Ledger, new_step
from modtool.game.reader import MAX_PLAYERS, name_problem, read_game
from tests.helpers import DAY_ONE, FIXTURES, START, game_text, make_game

TEXT = "# my notes\n" + game_text(["Zoë", "Bob", "Cat"]) + "# the last word, with no line end"
SAVED = {
    "plain": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "big-endian utf-16": f"\ufeff{TEXT}".encode("utf-16-be"),
    "windows-1252": TEXT.encode("cp1252"),
    "capitals": TEXT.replace("name", "Name").replace("players", "Players").replace('"day"', '"Day"').encode(),
    "quoted numbers": TEXT.replace("post = 1", 'post = "#1"').encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_however_it_is_saved_it_reads_the_same_and_its_bytes_are_kept(modtool, saved):
    path = modtool.folder / "game.toml"
    path.write_bytes(SAVED[saved])
    assert Ledger.open(path).game == read_game(TEXT, "game.toml")
    modtool("record", "replace", "zoë", "Łukasz 狼")
    assert path.read_bytes().startswith(SAVED[saved])
    assert Ledger.open(path).game.state["Zoë"].name == "Łukasz 狼"
    modtool("undo")
    assert path.read_bytes().startswith(SAVED[saved])
    assert Ledger.open(path).game == read_game(TEXT, "game.toml")


def test_undo_goes_back_one_command_at_a_time_and_keeps_what_was_typed_since(modtool):
    before = modtool.write("game.toml", game_text()).read_bytes()
    modtool("record", "death", "Bob")
    modtool("record", "reset")
    typed = '\n[[events]]\ntype = "death"\nplayer = "Eve"  # by hand\n'
    modtool.write("game.toml", modtool.read("game.toml") + typed)
    assert "votes are cleared" in modtool("undo").stderr
    assert "Bob is dead" in modtool("undo").stderr
    assert modtool.read("game.toml") == before.decode() + typed
    assert "nothing to undo" in modtool("undo", status=1).stderr


def test_an_impossible_event_changes_nothing(modtool):
    modtool.write("game.toml", game_text())
    modtool("record", "death", "Bob")
    before = modtool.read("game.toml")
    assert "already dead" in modtool("record", "death", "Bob", status=1).stderr
    assert 'Did you mean "Cat"' in modtool("record", "death", "Catt", status=1).stderr
    assert "already holds a seat" in modtool("record", "replace", "Ann", "Eve", status=1).stderr
    assert "cannot follow" in modtool("record", "day", "--number", 1, status=1).stderr
    assert modtool.read("game.toml") == before


def test_a_write_does_not_lose_an_edit_made_meanwhile(modtool):
    ledger = Ledger.open(modtool.write("game.toml", game_text()))
    modtool.write("game.toml", game_text() + "# new\n")
    with pytest.raises(ModtoolError, match="has just changed"):
        ledger.append(new_step([Reset()], "reset", START))
    assert modtool.read("game.toml").endswith("# new\n")


def test_check_lists_every_mistake_with_its_line(modtool):
    lines = [
        ("format = 1", None),
        ('moderators = ["Mod"]', None),
        ('tie = "all"', "under [rules]"),
        ("[rules]", None),
        ('preset = "blits"', 'Did you mean "blitz"'),
        ('at_dedline = "plurality"', 'Did you mean "at_deadline"'),
        ('flip = "teams"', 'Did you mean "team"'),
        ('timezone = "Europe/Berln"', 'Did you mean "Europe/Berlin"'),
        ("[[players]]", None),
        ('name = "Ann"', None),
        ("vote_weight = -1", "at least 0"),
        ("aliases = [“Annie”]", "curled the quotes"),
        ("[[players]]", None),
        ('name = "ann"', "already a player"),
        ("[[players]]", 'Did you mean "doctor"'),
        ('name = "Bob"', None),
        ('role = "docter"', None),
        ("[[events]]", None),
        ('type = "deth"', 'Did you mean "death"'),
        ("[[events]]", 'Did you mean "Bob"'),
        ('type = "death"', None),
        ('player = "Bobb"', None),
    ]
    modtool.write("game.toml", "\n".join(line for line, _ in lines))
    reported = modtool("check", status=1).stderr.removeprefix("Error: ").splitlines()
    expected = [(number, advice) for number, (_, advice) in enumerate(lines, 1) if advice]
    assert len(reported) == len(expected)
    for line, (number, advice) in zip(reported, expected, strict=True):
        assert line.startswith(f"game.toml, line {number}: ")
        assert advice in line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("My game\n" + game_text(), "line 1: this is not of the form"),
        (game_text().replace('"Ann"', "Ann"), "double quotes"),
        (game_text().replace("format = 1", "format = 2"), "Upgrade"),
        ("", '"format" is missing'),
        (game_text().replace("[[events]]", "[events]"), "double brackets"),
        ("a = " + "[" * 5000, "too deeply"),
        (game_text([f"P{n}" for n in range(MAX_PLAYERS + 1)]), "limit"),
        ("#" * 5_000_001, "limit"),
        ("PK\x03\x04", "not text"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_the_cause(modtool, text, cause):
    modtool.write("game.toml", text)
    assert cause in modtool("votecount", status=1).stderr


def test_a_game_file_that_notepad_renamed_is_found(modtool):
    modtool.write("game.toml.txt", game_text())
    assert "rename it" in modtool("votecount", status=1).stderr


@pytest.mark.parametrize("deadline", [datetime(2026, 1, 5, 19, tzinfo=UTC), "2026-01-05T19:00:00Z", "2026-01-05 20:00"])
def test_a_deadline_may_be_quoted_and_is_in_the_games_zone_if_it_names_none(deadline):
    game = make_game(events=[{**DAY_ONE, "deadline": deadline}], rules={"timezone": "Europe/Berlin"})
    assert game.state.deadline == datetime(2026, 1, 5, 19, tzinfo=UTC)


@given(st.text(min_size=1, max_size=20).map(str.strip).filter(lambda name: not name_problem(name)))
def test_any_name_is_read_back_as_written(name):
    assert make_game([name], moderators=[]).players[0].name == name


class TestNew:
    def test_from_names(self, modtool):
        modtool("new", "Ann", "007", 'a "b" #1', "--mod", "Lamp", "--preset", "blitz")
        game = Ledger.open(modtool.folder / "game.toml").game
        assert [player.name for player in game.players] == ["Ann", "007", 'a "b" #1']
        assert (game.moderators, game.rules.tie, len(game.seed)) == (("Lamp",), "random", 64)
        assert "no mistakes" in modtool("check").stderr

    def test_each_game_has_its_own_seed_and_none_is_overwritten(self, modtool):
        for name in ("one.toml", "two.toml"):
            modtool("new", "Ann, Bob, Cat", "--game", name)
        one = modtool.read("one.toml")
        assert one != modtool.read("two.toml")
        assert "already exists" in modtool("new", "Dan", "Eve", "--game", "one.toml", status=1).stderr
        assert modtool.read("one.toml") == one

    def test_two_players_of_one_name_write_nothing(self, modtool):
        assert "already a player" in modtool("new", "Ann", "ann", status=1).stderr
        assert not list(modtool.folder.iterdir())

    @pytest.mark.skipif(os.name == "nt", reason="Windows has no such permission bits")
    def test_only_its_owner_can_read_it(self, modtool):
        modtool("new", "Ann", "Bob")
        modtool("record", "day")
        assert (modtool.folder / "game.toml").stat().st_mode & 0o077 == 0


def test_draws_never_change():
    assert Draws("seed", "deal").shuffled("abcdef") == list("bfdace")
    assert draw_one("seed", "tie day 1", ["Cat", "Ann", "Bob"]) == "Bob"


@pytest.mark.parametrize(
    ("name", "events", "living"),
    [
        ("counter", 12, ["Anchor Annie", "Limpet", "Céleste", "Driftwood", "[SS]Ebb", "Foglight"]),
        ("one-night", 12, ["Carp", "Dace", "Perch", "Tench"]),
        ("roulette", 25, ["Coral", "Flint", "Garnet", "Jasper", "Quartz", "Slate"]),
        ("table", 25, ["Bob", "Cat", "Dan", "Eve", "Fay", "Hal"]),
        ("village", 21, ["Smith", "Thatcher"]),
    ],
)
def test_a_game_stored_in_format_1_opens_whole(modtool, name, events, living):
    path = FIXTURES / "format-1" / f"{name}.toml"
    game = Ledger.open(path).game
    assert (len(game.events), [seat.name for seat in game.state.living]) == (events, living)
    modtool("check", "--game", path)
