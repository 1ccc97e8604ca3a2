import pytest

TOWNIES = ["Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy"]


def table(modtool, night=1, rules=None, townies=TOWNIES, **hated):
    names = ["Ann", "Bob", *townies]
    players = [
        {"name": name, "role": "goon" if place < 2 else "vt", "modifiers": ["hated"] * hated.get(name, 0)}
        for place, name in enumerate(names)
    ]
    modtool.game(players, [{"type": "night", "number": night}], {"preset": "roulette", **(rules or {})})


def commit(modtool, *lines, status=0):
    modtool.write("night.txt", "\n".join(lines))
    return modtool("night", "night.txt", "--commit", "--format", "text", status=status)


def standing(modtool):
    return {seat.name: seat.hated - seat.loved for seat in modtool.state.living}


def next_night(modtool):
    modtool("record", "day")
    modtool("record", "night")


def test_the_example_plays_to_a_win_that_verifies(modtool):
    *_, (_, last) = modtool.play("roulette")
    assert "won by the Town" in last
    modtool.write("reveal.txt", last)
    assert "Verified" in modtool("verify", "reveal.txt").stdout


def test_the_four_outcomes_and_silence(modtool):
    table(modtool)
    commit(modtool, "Ann: load Cat and Dan", "Cat: fire the gun", "Dan: Bow Out", "Eve: fire", "Fay bows out")
    assert standing(modtool) == {"Ann": 0, "Bob": 0, "Dan": 0, "Eve": -1, "Fay": 1, "Gus": -1, "Hal": -1, "Ivy": -1}
    assert sorted(path.name for path in (modtool.folder / "night-1").glob("*.txt")) == ["01-Ann.txt", "02-Bob.txt"]
    assert "10 bullets" in modtool.read("night-1/01-Ann.txt")


@pytest.mark.parametrize(
    ("rules", "lives"), [({}, False), ({"guns_stay_loaded": False}, True), ({"silent_townie": "bows-out"}, True)]
)
def test_a_bullet_waits_in_the_gun(modtool, rules, lives):
    table(modtool, rules=rules)
    commit(modtool, "Ann: load Cat", "Cat: bow out")
    next_night(modtool)
    commit(modtool, "Ann: no action")
    assert modtool.state["Cat"].alive == lives


def test_the_trade_before_the_game_spends_bullets(modtool):
    table(modtool, night=0)
    commit(modtool, "Ann: hate Cat twice, Dan, Eve", "Bob: hate Cat, Dan, Eve, Fay, Gus", "Bob: load Cat", "Cat: fire")
    assert {name: n for name, n in standing(modtool).items() if n} == {"Cat": 2, "Dan": 1, "Eve": 1}
    assert "4 bullets" in modtool.read("night-0/02-Bob.txt")


@pytest.mark.parametrize(
    "line", ["load Cat, Dan, Eve", "load Cat, hate Dan, Eve", "load Bob", "load Cat, Cat", "kill Cat", "load", "Cat"]
)
def test_what_the_mafia_may_not_do(modtool, line):
    table(modtool)
    modtool.write("night.txt", f"Ann: {line}")
    report = modtool.json("night", "night.txt")
    assert (len(report["rejected"]), report["deaths"]) == (1, [])


def test_no_more_is_loaded_than_is_left(modtool):
    table(modtool, rules={"bullets": 1})
    assert "too few bullets" in commit(modtool, "Ann: load Cat, Dan").stderr


def test_the_team_has_one_action_which_may_take_two_lines(modtool):
    table(modtool)
    commit(modtool, "Bob: load Eve, Fay", "Ann: load Cat", "Bob: hate Dan")
    assert "Cat" not in standing(modtool) and (standing(modtool)["Dan"], standing(modtool)["Eve"]) == (0, -1)


def test_hated_kills_at_the_majority_of_those_left_and_is_not_handed_out_to_kill(modtool):
    table(modtool, Cat=4, Dan=4, Eve=3, Bob=3)
    commit(modtool, "Ann: hate Bob, Eve", "Cat: bow out", "Dan: fire", "Eve: fire", "Fay: fire")
    assert "Cat" not in standing(modtool) and (standing(modtool)["Bob"], standing(modtool)["Eve"]) == (4, 3)
    next_night(modtool)
    # A gunshot lowers the majority to 4, which takes Bob; Eve's fourth Hated would kill, so it does not count.
    commit(modtool, "Ann: load Fay, hate Dan", "Dan: fire", "Eve: fire")
    assert standing(modtool).keys() == {"Ann", "Dan", "Eve", "Gus", "Hal", "Ivy"}
    table(modtool, Bob=4)
    assert "would have killed" in commit(modtool, "Ann: hate Bob").stderr and standing(modtool)["Bob"] == 4


def test_the_two_deaths_read_the_same(modtool):
    texts = set()
    for shot, hated in (("Cat", "Ivy"), ("Ivy", "Cat")):
        table(modtool, **{hated: 4})
        dawn = commit(modtool, f"Ann: load {shot}", f"{hated}: bow out").stdout
        texts.add(dawn + modtool("record", "day", "--deadline", "none").stdout)
    assert len(texts) == 1 and "Cat died" in dawn and "Ivy died" in dawn


@pytest.mark.parametrize("line", ["Cat: bwo out", "Cat: do not fire", "Cat: no action", "Zed: bow out"])
def test_a_line_that_is_not_clear_never_fires_a_gun(modtool, line):
    table(modtool)
    assert "Line 2" in commit(modtool, "Ann: load Cat", line, status=1).stderr


def test_the_town_wins_with_nobody_left(modtool):
    table(modtool, townies=["Cat", "Dan"], Ann=2, Bob=2)
    commit(modtool, "Ann: load Cat, Dan")
    assert not modtool.state.living and "won by the Town" in modtool("end-game").stdout


def test_a_player_is_told_their_standing_only_where_the_rules_say(modtool):
    table(modtool, rules={"loved_hated": "told"})
    commit(modtool, "Cat: bow out")
    assert "Hated x1" in modtool.read("night-1/03-Cat.txt")


@pytest.mark.parametrize("lines", [("Dan: fire", "Dan: changed my mind"), ("Ann: load Dan's or Eve's",)])
def test_anyones_unclear_last_line_stops_the_night(modtool, lines):
    table(modtool)
    assert f"Line {len(lines)} is not clear" in commit(modtool, *lines, status=1).stderr


@pytest.mark.parametrize(
    ("lines", "dead"),
    [
        (["mod: kill Dan"], {"Dan"}),
        (["Ann: load Cat", "mod: save Cat"], set()),
        (["Ann: load Cat", "mod: cancel Cat"], set()),
        (["Ann: load Cat", "mod: cancel Bob"], set()),
        (["Ivy: bow out", "mod: save Ivy"], set()),
        (["Ivy: bow out", "Ann: load Cat", "mod: save Cat"], {"Ivy"}),
        (["mod: kill Cat", "mod: kill Dan", "mod: cancel Ivy"], {"Cat", "Dan", "Ivy"}),
    ],
)
def test_a_ruling_decides_who_dies(modtool, lines, dead):
    table(modtool, Ivy=4)
    assert "Your rulings" in commit(modtool, *lines).stderr
    assert {seat.name for seat in modtool.state.seats if not seat.alive} == dead


@pytest.mark.parametrize(("ruling", "lives"), [("save", True), ("cancel", False)])
def test_a_saved_townies_bullet_is_spent_and_a_cancelled_ones_waits(modtool, ruling, lives):
    table(modtool)
    commit(modtool, "Ann: load Cat", f"mod: {ruling} Cat")
    next_night(modtool)
    commit(modtool, "Cat: fire")
    assert modtool.state["Cat"].alive == lives


@pytest.mark.parametrize(("lines", "lives"), [([], False), (["mod: allow Dan"], False), (["mod: allow Cat"], True)])
def test_a_late_line_counts_only_by_a_ruling(modtool, lines, lives):
    table(modtool)
    modtool.write("game.toml", modtool.read("game.toml") + "deadline = 2024-05-01T20:00:00Z\n")
    commit(modtool, "Ann: load Cat", "[2024-05-01 20:05] Cat: bow out", *lines)
    assert modtool.state["Cat"].alive == lives


def test_the_moderators_words_reach_one_player(modtool):
    table(modtool)
    dawn = commit(modtool, "mod: tell Cat: Your gun is rusty.").stdout
    told = [path.name for path in (modtool.folder / "night-1").glob("*.txt") if "rusty" in path.read_text("utf-8")]
    assert told == ["03-Cat.txt"] and "rusty" not in dawn


@pytest.mark.parametrize("lines", [["mod: force Ann"], ["mod: kill Zed"], ["mod: kill Cat", "mod: save Cat"]])
def test_a_ruling_that_cannot_be_followed_stops_the_night(modtool, lines):
    table(modtool)
    assert f"ruling on line {len(lines)} cannot be followed" in commit(modtool, *lines, status=1).stderr
