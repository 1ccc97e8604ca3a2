from collections import Counter

import pytest

from tests.helpers import DAY_ONE, FIVE

NAMES = [f"{name}{suffix}" for suffix in ("", "ika", "ette") for name in FIVE]


def test_the_example_is_played_to_its_end(modtool):
    printed = modtool.play("village")
    first, second = (text for command, text in printed if "end-day" in command)
    assert "[b]Baker[/b] has been lynched. They were: [b]Werewolf[/b]" in first
    assert "Weaver" not in first
    assert "last line" not in first
    assert "Fletcher may post one last line" in second
    assert "[b]Tanner[/b] has died for missing too many votes" in second
    assert "won by the Village" in printed[-1][1]
    modtool.write("last.txt", printed[-1][1])
    assert "Verified" in modtool("verify", "last.txt").stdout


@pytest.mark.parametrize(("players", "wolves"), [(5, 1), (7, 1), (8, 2), (12, 2)])
def test_a_second_wolf_comes_at_eight(modtool, players, wolves):
    modtool("new", *NAMES[:players], "--preset", "village")
    modtool("deal")
    roles = Counter(seat.role for seat in modtool.state.seats)
    assert roles == {"werewolf": wolves, "seer": 1, "villager": players - wolves - 1}


@pytest.mark.parametrize("players", [4, 13])
def test_it_is_for_five_to_twelve(modtool, players):
    modtool("new", *NAMES[:players], "--preset", "village")
    assert f"the roster has {players}" in modtool("deal", status=1).stderr


class TestBallots:
    @pytest.fixture
    def count(self, modtool):
        def run(text, deadline=None, **rules):
            day = {**DAY_ONE, **({"deadline": deadline} if deadline else {})}
            modtool.game([*FIVE, "Dana"], [day], {"preset": "village", **rules}, seed="s" * 64)
            modtool.write("ballots.txt", text)
            return modtool.json("votecount", "ballots.txt")

        return run

    @pytest.mark.parametrize(
        "text",
        [
            "Ann: vote Bob\nCat: vote Eve\nCat: vote Bob\nEve: vote Ann\nEve: unvote\n",
            "Day 1\n\nann votes for BOB.\n# a note\nCat - Bob\n",
            "Ann: I vote for Bob\nCat: I'm voting Bob\n> Cat: vote Eve\n",
            "Voter;Vote\nAnn;Bob\nCat;Bob\n",
        ],
    )
    def test_the_last_one_counts_however_it_is_written(self, count, text):
        assert count(text)["tally"] == [{"target": "Bob", "votes": 2, "voters": ["Ann", "Cat"]}]

    @pytest.mark.parametrize("line", ["Ann: vote Da", "Ann: vote Teapot", "Stranger: vote Bob"])
    def test_a_doubtful_line_stops_the_day_from_ending(self, count, modtool, line):
        assert count(f"Cat: vote Bob\n{line}\n")["settled"] is False
        assert "line 2" in modtool("end-day", "ballots.txt", "--now", status=1).stderr

    def test_only_those_sent_in_the_time_for_voting_count(self, count):
        times = {"Ann": "2026-01-03 11:00", "Cat": "2026-01-04 11:00", "Eve": "2026-01-04 13:00"}
        report = count("".join(f"[{time}] {name}: vote Bob\n" for name, time in times.items()), "2026-01-04T12:00Z")
        assert (report["tally"][0]["voters"], report["outcome"]["targets"]) == (["Cat"], ["Bob"])

    @pytest.mark.parametrize(("tie", "deaths"), [("random", 1), ("nobody", 0)])
    def test_a_tie_is_drawn_or_void(self, count, tie, deaths):
        assert len(count("Ann: Bob\nBob: Ann\n", "2026-01-04T12:00Z", tie=tie)["outcome"]["targets"]) == deaths

    def test_the_moderator_can_break_a_tie(self, count, modtool):
        count("Ann: Bob\nBob: Ann\n", "2026-01-04T12:00Z", tie="nobody")
        modtool("record", "tiebreak", "Ann")
        assert modtool.json("votecount", "ballots.txt")["outcome"]["targets"] == ["Ann"]

    def test_the_public_text_does_not_depend_on_who_voted_how(self, count, modtool):
        texts = set()
        for ballots in ("Ann: Bob\n", "Cat: Bob\nEve: Bob\nBob: Ann\n"):
            count(ballots, "2026-01-04T12:00Z", missed_votes=9)
            result = modtool("end-day", "ballots.txt", "--deadline", "none")
            assert "For your eyes only" in result.stderr
            texts.add(result.stdout)
        assert len(texts) == 1

    def test_they_can_be_shown_and_can_hammer_under_any_preset(self, count, modtool):
        count("Ann: Bob\nCat: Bob\nDan: Bob\nEve: Bob\nEve: Ann\n", preset="classic", voting="private")
        text = modtool("votecount", "ballots.txt", "--format", "text").stdout
        assert "Bob (4): Ann, Cat, Dan, Eve (HAMMER)" in text

    def test_the_day_befores_ballots_need_todays_heading(self, count, modtool):
        count("Ann: Bob\nBob: Ann\n", tie="nobody", nights=False, vote_length="0 minutes")
        modtool("end-day", "ballots.txt", "--now", "--commit")
        assert "the day before" in modtool("end-day", "ballots.txt", "--now", status=1).stderr
        modtool.write("ballots.txt", "Day 2\n" + modtool.read("ballots.txt"))
        modtool("end-day", "ballots.txt", "--now")


@pytest.mark.parametrize(
    ("hammer", "later", "settled"),
    [(False, "vote Cat", True), (False, "vote Catt or Dan", False), (True, "vote Cat", False)],
)
def test_a_clear_ballot_ends_the_doubt_about_an_earlier_one(modtool, hammer, later, settled):
    modtool.game(rules={"preset": "village", "hammer": hammer})
    modtool.write("ballots.txt", f"Ann: vote the loud one\nAnn: {later}\n")
    assert modtool.json("votecount", "ballots.txt")["settled"] == settled
