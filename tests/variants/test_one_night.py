import pytest

from tests.variants.tables import close, lay, night, play_night, vote


def messages(modtool, folder):
    return {path.stem.split("-")[1]: path.read_text("utf-8") for path in (modtool.folder / folder).glob("*.txt")}


def cards(modtool):
    return {place: card.printed for place, card in night(modtool).table.cards.items()}


def test_the_example_plays_to_a_win_that_verifies(modtool):
    *_, (_, last) = modtool.play("one-night")
    assert "won by the Village" in last and "card went to" in last and "voted for" in last
    modtool.write("reveal.txt", last)
    assert "Verified" in modtool("verify", "reveal.txt").stdout


@pytest.mark.parametrize("players", range(3, 11))
def test_the_usual_deck_fits_every_table_in_one_round(modtool, players):
    modtool("new", *(f"Player{letter}" for letter in "ABCDEFGHIJ"[:players]), "--mod", "M", "--preset", "one-night")
    modtool("deal")
    assert (len(cards(modtool)), night(modtool).rounds) == (players + 3, 1)


def test_a_round_says_whom_it_waits_for_and_does_not_close_without_them(modtool):
    lay(modtool, Ann="seer", Bob="robber", Cat="villager")
    refused = close(modtool, "Ann: view center 1 and 3", status=1)
    assert "Waiting for Bob: rob PLAYER" in refused.stderr and "Waiting for Ann" not in refused.stderr
    assert modtool.json("night", "night.txt")["not_submitted"] == ["Bob"]
    assert "The night is over" in close(modtool, "Bob: no action").stdout
    assert messages(modtool, "night-1").keys() == {"Ann"}


def test_a_longer_file_changes_nothing_that_was_told(modtool):
    lay(modtool, Ann="paranormal-investigator", Bob="seer", Cat="werewolf", Dan="werewolf")
    assert "change of mind" in close(modtool, "Ann: inspect Cat", "Ann: inspect Bob", status=1).stderr
    modtool.write("night.txt", "")
    close(modtool, "Ann: inspect Bob", "Bob: view Cat")
    told = messages(modtool, "night-1-round-2")
    assert "Bob: Seer" in told["Ann"] and "round 2 of 2" in told["Ann"] and "Cat: Werewolf" in told["Bob"]
    # Her first line is not taken for the second look, and the seer cannot look again.
    assert "Waiting for Ann" in close(modtool, "Bob: view Ann", status=1).stderr
    close(modtool, "Ann: inspect Dan")
    table = night(modtool).table
    assert [sight.place for sight in table.seen_by("Ann")] == ["Bob", "Dan", None]
    assert [sight.place for sight in table.seen_by("Bob")] == ["Cat"]


def test_a_choice_sent_early_waits_for_its_round_and_undo_takes_a_round_back(modtool):
    lay(modtool, Ann="sentinel", Bob="robber", Cat="drunk")
    assert "for a later round" in close(modtool, "Bob: rob Ann", "Ann: shield Cat").stderr
    assert "shield on the card of Cat" in messages(modtool, "night-1-round-2")["Bob"]
    modtool("undo")
    assert not messages(modtool, "night-1-round-2")
    close(modtool)
    assert "shield on the card of Cat" in close(modtool).stdout
    assert (cards(modtool)["Bob"], cards(modtool)["Cat"]) == ("sentinel", "drunk")


@pytest.mark.parametrize(
    "line", ["rob Bob", "robs bob", "Bob", "I will rob Bob's card.", "swap my card with Bob", "swap me and Bob"]
)
def test_a_choice_in_other_words(modtool, line):
    lay(modtool, Ann="robber", Bob="tanner", Cat="villager")
    close(modtool, f"Ann: {line}")
    assert cards(modtool)["Ann"] == "tanner"


@pytest.mark.parametrize("line", ["rob Ann", "rob Bob, Cat", "rob center 1", "rob Zed", "rob", "do not rob Bob"])
def test_a_choice_that_cannot_count_is_never_taken_for_a_pass(modtool, line):
    lay(modtool, Ann="robber", Bob="tanner", Cat="villager")
    assert "REFUSED" in close(modtool, f"Ann: {line}", status=1).stderr


def test_a_choice_that_must_be_made_is_drawn(modtool):
    lay(modtool, "tanner hunter minion", Ann="drunk", Bob="villager", Cat="villager")
    close(modtool, "Ann: no action")
    assert cards(modtool)["Ann"] != "drunk" and 'type = "draw"' in modtool.read("game.toml")


def test_a_doppelganger_witch_looks_before_she_chooses(modtool):
    lay(modtool, "werewolf tanner hunter", Ann="doppelganger", Bob="witch", Cat="villager")
    close(modtool, "Ann: copy Bob")
    close(modtool, "Ann: view center 2")
    assert "center 2: Tanner" in messages(modtool, "night-1-round-3")["Ann"]
    close(modtool, "Ann: swap Cat", "Bob: no action")
    close(modtool)
    assert (cards(modtool)["Cat"], cards(modtool)["center.2"]) == ("tanner", "villager")


def test_a_doppelganger_curator_hands_out_the_face_up_artifact(modtool):
    lay(modtool, rules={"curator_shows": True}, Ann="doppelganger", Bob="curator", Cat="villager")
    close(modtool, "Ann: copy Bob")
    close(modtool, "Bob: give Bob", "Bob: show")
    shown = night(modtool).table.shown
    assert f"face up: the {shown}" in messages(modtool, "night-1-round-3")["Ann"]
    dawn = close(modtool, "Ann: give Cat shown").stdout
    assert shown not in dawn and "before Cat" in dawn and f"given the {shown}" in messages(modtool, "night-1")["Cat"]


def test_the_seer_views_as_many_center_cards_as_the_setting_says(modtool):
    lay(modtool, "tanner hunter minion drunk", {"seer_views": 3}, Ann="seer", Bob="villager", Cat="villager")
    close(modtool, "Ann: view center 1, 2, 3, 4", status=1)
    close(modtool, "Ann: view center 4, 1, 2")
    assert [sight.what for sight in night(modtool).table.seen_by("Ann")] == ["tanner", "hunter", "drunk"]


def test_a_substitute_is_told_the_dealt_card_and_not_the_new_one(modtool):
    modtool.play("one-night")
    for _ in range(3):
        modtool("undo")
    assert modtool.state["Pike"].role == "werewolf"
    modtool("record", "replace", "Pike", "Yan")
    assert "werewolf" not in modtool("pms", "Yan").stdout.lower()


FOR_BOB = {"Ann": "Bob", "Bob": "Ann", "Cat": "Bob", "Dan": "Bob"}
FOR_BOTH = {"Ann": "Bob", "Bob": "Ann", "Cat": "Ann", "Dan": "Bob"}


@pytest.mark.parametrize(
    ("ann", "bob", "votes", "setting", "usual", "otherwise"),
    [
        ("werewolf", "tanner", FOR_BOB, {"tanner_denies_wolves": False}, "Bob", "Ann Bob"),
        ("werewolf", "tanner", FOR_BOTH, {"tanner_denies_village": True}, "Bob Cat Dan", "Bob"),
        ("minion", "tanner", FOR_BOB, {"tanner_denies_minion": False}, "Bob", "Ann Bob"),
        ("minion", "villager", FOR_BOTH, {"minion_must_live": True}, "Ann", ""),
        ("villager", "minion", FOR_BOB, {"minion_is_prey": True}, "", "Ann Cat Dan"),
        ("werewolf", "villager", FOR_BOTH, {"tie": "nobody"}, "Bob Cat Dan", "Ann"),
        ("werewolf", "villager", {"Ann": "Ann", "Bob": "Ann"}, {"self_votes": False}, "Bob Cat Dan", "Ann"),
    ],
)
def test_the_endings_that_groups_disagree_on(modtool, ann, bob, votes, setting, usual, otherwise):
    for rules, winners in (({}, usual), (setting, otherwise)):
        lay(modtool, rules=rules, Ann=ann, Bob=bob, Cat="villager", Dan="villager")
        play_night(modtool, lambda turn: ())
        assert vote(modtool, votes)[1] == winners.split()


@pytest.mark.parametrize(
    ("rules", "dead", "winners"),
    [
        ({"artifacts": ["cloak"]}, [], ["Ann"]),
        ({"artifacts": ["bow"]}, ["Ann", "Bob"], ["Bob", "Cat", "Dan"]),
        ({"artifacts": ["cudgel"]}, ["Bob"], ["Bob"]),
        ({"artifacts": ["dagger"]}, ["Bob"], ["Ann"]),
        ({"artifacts": ["dagger"], "dagger": "inverts"}, ["Bob"], ["Ann", "Bob"]),
    ],
)
def test_artifacts_at_the_vote(modtool, rules, dead, winners):
    lay(modtool, rules=rules, Ann="werewolf", Bob="villager", Cat="curator", Dan="villager")
    close(modtool, "Cat: give Bob", "Ann: no action")
    assert vote(modtool, FOR_BOB) == (dead, winners)


def test_the_vote_waits_for_the_night(modtool):
    lay(modtool, Ann="seer", Bob="villager", Cat="villager")
    modtool("record", "day")
    modtool.write("ballots.txt", "Ann: Bob\n")
    assert "round still open" in modtool("end-day", "ballots.txt", "--now", status=1).stderr


@pytest.mark.parametrize(
    ("preset", "setup", "said"),
    [
        ("one-night", "cop, 5 villager", "has no card"),
        ("one-night", "5 villager", "3 players need 6"),
        ("classic", "goon, robber, cop", 'mechanics = "one-night"'),
        ("roulette", "goon, cop, vt", "has only guns"),
    ],
)
def test_a_deck_that_the_mechanics_cannot_play_is_not_dealt(modtool, preset, setup, said):
    modtool.game(["Ann", "Bob", "Cat"], (), {"preset": preset})
    assert said in modtool("deal", "--setup", setup, status=1).stderr


def test_hands_cannot_change_after_the_deal(modtool):
    modtool.game(["Ann", "Bob", "Cat"], (), {"preset": "one-night", "hands": ["Ann: 2"]})
    modtool("deal")
    assert "Ann 2" in modtool("pms", "Ann").stdout
    modtool.write("game.toml", modtool.read("game.toml").replace('"Ann: 2"', '"Bob: 2"', 1))
    assert "dealt with hands" in modtool("pms", status=1).stderr


def test_cards_are_chosen_in_the_words_that_a_pm_offers_and_stored_as_codes(modtool):
    lay(modtool, "villager villager tanner", Ann="villager drunk", Bob="robber", Cat="villager")
    offered = modtool("pms", "Bob").stdout
    assert "You can choose from: Ann 1, Ann 2, Cat" in offered
    close(modtool, "Bob: rob Ann 2")
    while modtool.state.takes_night_actions:
        close(modtool, "Ann: take center 3")
    assert (cards(modtool)["Bob"], cards(modtool)["Ann.2"]) == ("drunk", "tanner")
    assert '"center.3"' in modtool.read("game.toml")


def test_votecount_gives_the_result_that_end_day_will(modtool):
    lay(modtool, Ann="villager", Bob="villager", Cat="villager")
    close(modtool)
    modtool("record", "day", "--deadline", "2020-01-01 12:00")
    modtool.write("ballots.txt", "Ann: Bob\nBob: Cat\nCat: Ann\n")
    assert modtool.json("votecount", "ballots.txt")["outcome"]["targets"] == []


def test_status_knows_whom_the_round_waits_for(modtool):
    lay(modtool, Ann="robber", Bob="villager", Cat="villager")
    assert "expected from: Ann" in modtool("status", "--secrets").stdout


def test_new_sizes_the_usual_deck_with_its_center(modtool):
    modtool("new", "Ann", "Bob", "Cat", "--mod", "M", "--preset", "one-night", "--setup", "one-night + witch")
    modtool("deal")
    assert "witch" in cards(modtool).values()


def test_an_unclear_change_of_mind_stops_the_round(modtool):
    lay(modtool, Ann="robber", Bob="villager", Cat="villager")
    assert "Line 2 is not clear" in close(modtool, "Ann: rob Cat", "Ann: actually rob the other one", status=1).stderr
    close(modtool, "Ann: rob Bob")


def test_the_moderator_is_told_why_a_hunters_target_dies(modtool):
    lay(modtool, Ann="hunter", Bob="villager", Cat="villager")
    close(modtool)
    modtool("record", "day")
    modtool.write("ballots.txt", "Ann: Bob\nBob: Ann\nCat: Ann\n")
    assert "Ann is a hunter, and takes Bob along" in modtool("end-day", "ballots.txt", "--now").stderr


def test_a_late_line_is_allowed_for_one_round(modtool):
    lay(modtool, Ann="paranormal-investigator", Bob="villager", Cat="villager")
    modtool.write("game.toml", modtool.read("game.toml") + "deadline = 2024-05-01T20:00:00Z\n")
    assert "mod: allow Ann" in close(modtool, "[2024-05-01 20:05] Ann: inspect Bob", status=1).stderr
    close(modtool, "mod: allow Ann")
    assert "after the deadline" in close(modtool, "[2024-05-01 20:09] Ann: inspect Cat", status=1).stderr
    close(modtool, "mod: allow Ann")
    assert [sight.place for sight in night(modtool).table.seen_by("Ann")] == ["Bob", "Cat"]


def test_nobody_is_killed_in_the_night_by_a_ruling(modtool):
    lay(modtool, Ann="villager", Bob="villager", Cat="werewolf")
    assert "this game's rulings: allow" in close(modtool, "Cat: no action", "mod: kill Bob", status=1).stderr


@pytest.mark.parametrize("card", ["curator", "bodyguard", "hunter", "alpha-wolf"])
def test_the_opening_post_has_rules_for_a_card_that_may_be_in_play(modtool, card):
    def mentioned(last, *settings):
        modtool.game(["Ann", "Bob", "Cat"], [], {"preset": "one-night", **dict(settings)}, seed="ab" * 32)
        modtool("deal", "--setup", f"2 werewolf, 3 villager, {last}")
        return card.replace("-", " ") in modtool("opening", "--format", "text").stdout

    assert mentioned(card) and mentioned("seer", ("open_setup", False)) and not mentioned("seer")


@pytest.mark.parametrize(
    ("ann", "bob", "said"),
    [
        ("villager", "werewolf", "HAMMER on Bob by Cat"),
        ("bodyguard", "werewolf", "nobody is killed"),
        ("werewolf", "hunter", "HAMMER on Ann and Bob by Cat"),
    ],
)
def test_status_gives_the_result_that_votecount_does(modtool, ann, bob, said):
    lay(modtool, Ann=ann, Bob=bob, Cat="villager", rules={"voting": "thread", "public_votes": True, "hammer": True})
    play_night(modtool, lambda turn: ())
    modtool.thread("Bob: <b>Vote: Ann</b>", "Ann: <b>Vote: Bob</b>", "Cat: <b>Vote: Bob</b>")
    modtool("record", "day", "--thread", "thread.jsonl", "--post", 1)
    assert said in modtool("status").stdout
    dead = modtool.json("votecount")["outcome"]["targets"]
    assert dead == [name for name in ("Ann", "Bob") if name in said]
    modtool("report")
