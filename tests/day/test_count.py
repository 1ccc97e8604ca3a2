"""The counting rules, through the command line."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.helpers import DAY_ONE, FIVE, START, make_thread

TEN = [*FIVE, "Fay", "Gus", "Hal", "Ida", "Jon"]
SEVEN = TEN[:7]
LONG_AGO = {**DAY_ONE, "deadline": START + timedelta(days=2)}


def bold(*pairs):
    return [f"{voter}: <b>Vote: {target}</b>" for voter, target in (pair.split(">") for pair in pairs)]


def red(*pairs):
    return [f'{voter}: <span style="color:red">vote {target}</span>' for voter, target in (p.split(">") for p in pairs)]


@pytest.fixture
def count(modtool):
    def run(lines, players=FIVE, events=(DAY_ONE,), seed=None, **rules):
        modtool.game(players, events, rules, **({"seed": seed} if seed else {}))
        modtool.thread(*lines)
        return modtool.json("votecount")

    return run


def tally(report):
    return {wagon["target"]: wagon["voters"] for wagon in report["tally"]}


def dies(report):
    return report["outcome"] and report["outcome"]["targets"]


class TestHammer:
    def test_names_its_post_and_locks(self, count):
        report = count([*bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), "Ann: <b>Unvote</b>", *bold("Eve>Ann")])
        assert report["outcome"] == {"by": "hammer", "targets": ["Bob"], "post": 4}
        assert tally(report) == {"Bob": ["Ann", "Cat", "Dan"]}

    def test_one_short_leaves_the_day_open(self, count):
        assert count(bold("Ann>Bob", "Cat>Bob"))["outcome"] is None

    def test_can_be_switched_off(self, count):
        report = count(bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), hammer=False)
        assert (report["outcome"], report["thresholds"]["majority"]) == (None, None)

    def test_yesterdays_does_not_block_today(self, count, modtool):
        events = [DAY_ONE, {"type": "death", "player": "Bob", "post": 5}, {"type": "day", "number": 2, "post": 5}]
        report = count([*bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), "Mod: Day 2", *bold("Ann>Cat")], events=events)
        assert (report["day"], report["alive"], tally(report)) == (2, 4, {"Cat": ["Ann"]})
        assert dies(modtool.json("votecount", "--day", 1)) == ["Bob"]
        assert tally(modtool.json("votecount", "--until", 3)) == {"Bob": ["Ann", "Cat"]}

    @pytest.mark.parametrize("then", [[], [{"type": "night", "number": 1, "post": 4}]])
    def test_stands_when_the_lynch_is_recorded_at_the_hammering_post(self, count, then):
        events = [DAY_ONE, {"type": "death", "player": "Bob", "cause": "lynch", "post": 4}, *then]
        assert dies(count(bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), events=events)) == ["Bob"]


class TestVotes:
    def test_a_repeated_vote_keeps_its_place_and_a_returning_one_goes_last(self, count):
        lines = bold("Ann>Bob", "Cat>Bob", "Ann>Bob", "Dan>Eve", "Eve>Bob", "Cat>Eve", "Cat>Bob")
        assert tally(count(lines, SEVEN)) == {"Bob": ["Ann", "Eve", "Cat"], "Eve": ["Dan"]}

    @pytest.mark.parametrize(("rules", "wagons"), [({}, {"Ann": ["Ann"]}), ({"self_votes": False}, {"Bob": ["Ann"]})])
    def test_self_votes(self, count, rules, wagons):
        assert tally(count(bold("Ann>Bob", "Ann>Ann"), **rules)) == wagons

    def test_no_lynch_banned(self, count):
        report = count(bold("Ann>Bob", "Ann>No Lynch"), no_lynch=False)
        assert (tally(report), report["thresholds"]["no_lynch"]) == ({"Bob": ["Ann"]}, None)

    @pytest.mark.parametrize(("setting", "result"), [("majority", None), ("half", ["NO LYNCH"])])
    def test_no_lynch_threshold(self, count, setting, result):
        assert dies(count(bold("Ann>No Lynch", "Bob>no lynch"), FIVE[:4], no_lynch_majority=setting)) == result

    @pytest.mark.parametrize("ann", [{"vote_weight": 2}, {"role": "double-voter"}])
    def test_a_double_vote_counts_twice_but_thresholds_go_by_heads(self, count, ann):
        report = count(bold("Ann>Bob", "Cat>Bob"), [{"name": "Ann", **ann}, *FIVE[1:]])
        assert (dies(report), report["thresholds"]["majority"], report["tally"][0]["votes"]) == (["Bob"], 3, 3)

    def test_the_voteless_do_not_vote(self, count):
        report = count(bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), [{"name": "Ann", "vote_weight": 0}, *FIVE[1:]])
        assert (dies(report), tally(report)) == (None, {"Bob": ["Cat", "Dan"]})

    @pytest.mark.parametrize(
        ("modifiers", "needed"),
        [(["hated"], 3), (["hated", "hated"], 2), (["loved"], 5), (["loved", "loved"], 6), (["loved", "hated"], 4)],
    )
    def test_loved_and_hated_stack(self, count, modifiers, needed):
        lines = bold(*(f"{voter}>Ann" for voter in SEVEN[1:]))
        assert count(lines, [{"name": "Ann", "modifiers": modifiers}, *SEVEN[1:]])["outcome"]["post"] == needed + 1


class TestSeats:
    def test_votes_by_and_on_a_seat_pass_to_the_substitute(self, count):
        events = [DAY_ONE, {"type": "replace", "player": "Bob", "by": "Zed", "post": 4}]
        report = count([*bold("Ann>Bob", "Bob>Eve"), "Mod: Zed is in", *bold("Cat>Zed", "Bob>Ann")], events=events)
        assert tally(report) == {"Zed": ["Ann", "Cat"], "Eve": ["Zed"]}

    def test_a_death_clears_votes_and_lowers_the_thresholds(self, count):
        events = [DAY_ONE, {"type": "death", "player": "Cat", "post": 5}]
        lines = [*bold("Ann>Cat", "Cat>Bob", "Dan>Bob"), "Mod: Cat is shot", *bold("Cat>Bob", "Eve>Cat")]
        report = count(lines, TEN[:6], events)
        assert (tally(report), report["thresholds"]["majority"]) == ({"Bob": ["Dan"]}, 3)
        assert [(vote["post"], vote["target"]) for vote in report["votes"][3:]] == [(5, None), (5, None)]

    def test_a_death_can_bring_the_threshold_down_to_a_wagon(self, count):
        events = [DAY_ONE, {"type": "death", "player": "Fay", "post": 5}]
        report = count([*bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), "Mod: Fay is shot"], TEN[:6], events)
        assert report["outcome"] == {"by": "hammer", "targets": ["Bob"], "post": 5}

    def test_the_nights_deaths_do_not_hammer_the_day_before(self, count, modtool):
        events = [DAY_ONE, {"type": "death", "player": "Fay", "post": 5}, {"type": "day", "number": 2, "post": 5}]
        count([*bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), "Mod: Fay died"], TEN[:6], events)
        assert modtool.json("votecount", "--day", 1)["outcome"] is None

    def test_a_reset_clears_every_vote(self, count):
        lines = [*bold("Ann>Bob", "Cat>Bob"), "Mod: Again", *bold("Dan>Bob")]
        assert tally(count(lines, events=[DAY_ONE, {"type": "reset", "post": 4}])) == {"Bob": ["Dan"]}

    def test_an_event_follows_its_post_id_when_numbers_shift(self, count):
        lines = [*bold("Ann>Bob"), "Mod: Again", *bold("Dan>Bob", "Eve>Bob")]
        events = [DAY_ONE, {"type": "reset", "post": 5, "post_id": "103"}]
        assert tally(count(lines, events=events)) == {"Bob": ["Dan", "Eve"]}

    def test_an_event_recorded_late_takes_effect_at_its_post(self, count):
        events = [DAY_ONE, {"type": "reset", "post": 5}, {"type": "death", "player": "Fay", "post": 2}]
        report = count(["Mod: Fay is out", *bold("Ann>Bob", "Cat>Bob"), "Mod: Again"], TEN[:6], events)
        assert (report["alive"], tally(report)) == (5, {})


class TestDeadline:
    def test_classic_kills_nobody(self, count):
        assert count(bold("Ann>Bob", "Cat>Bob"), events=[LONG_AGO])["outcome"]["targets"] == []

    def test_votes_after_it_are_late(self, count):
        events = [{**DAY_ONE, "deadline": START + timedelta(hours=3)}]
        report = count(bold("Ann>Bob", "Cat>Bob", "Dan>Bob"), events=events, at_deadline="plurality")
        assert report["outcome"] == {"by": "deadline", "targets": ["Bob"], "post": 3}
        assert tally(report) == {"Bob": ["Ann", "Cat"]}

    def test_an_extension_opens_the_day_again(self, count):
        events = [{**DAY_ONE, "deadline": START}, {"type": "deadline", "deadline": "2999-01-01T00:00:00+00:00"}]
        report = count(bold("Ann>Bob"), events=events, at_deadline="plurality")
        assert (report["outcome"], tally(report)) == (None, {"Bob": ["Ann"]})

    def test_until_shows_the_day_before_it_passed(self, count, modtool):
        count(bold("Ann>Bob", "Cat>Bob"), events=[LONG_AGO], at_deadline="plurality")
        assert modtool.json("votecount", "--until", 3)["outcome"] is None

    TIED = bold("Ann>Cat", "Dan>Bob", "Eve>Bob", "Fay>Cat")

    @pytest.mark.parametrize(("tie", "result"), [("nobody", []), ("all", ["Bob", "Cat"]), ("first", ["Bob"])])
    def test_ties(self, count, tie, result):
        assert dies(count(self.TIED, SEVEN, [LONG_AGO], at_deadline="plurality", tie=tie)) == result

    def test_a_drawn_tie_follows_from_the_seed_alone(self, count):
        def drawn(seed, players):
            return dies(count(self.TIED, players, [LONG_AGO], seed=f"seed {seed}", preset="blitz"))[0]

        draws = [drawn(seed, SEVEN) for seed in range(10)]
        assert set(draws) == {"Bob", "Cat"}
        assert draws == [drawn(seed, SEVEN[::-1]) for seed in range(10)]

    @pytest.mark.parametrize("chosen", ["Bob", "Cat"])
    def test_the_moderator_can_override_a_draw(self, count, modtool, chosen):
        count(self.TIED, SEVEN, [LONG_AGO], seed="seed", preset="blitz")
        modtool("record", "tiebreak", chosen)
        assert dies(modtool.json("votecount")) == [chosen]

    def test_with_no_seed_the_tie_is_named_and_left_open(self, count, modtool):
        report = count(self.TIED, SEVEN, [LONG_AGO], preset="blitz")
        assert (dies(report), report["outcome"]["tied"], report["settled"]) == ([], ["Bob", "Cat"], False)
        result = modtool("votecount")
        assert "tie between Bob and Cat" in result.stdout
        assert "lynched" not in result.stdout
        assert "modtool record tiebreak" in result.stderr

    @pytest.mark.parametrize(("zone", "settled"), [({}, False), ({"timezone": "UTC"}, True)])
    def test_a_result_that_hangs_on_an_unknown_zone_is_not_settled(self, modtool, zone, settled):
        modtool.game(
            FIVE, [{**DAY_ONE, "deadline": START + timedelta(hours=2, minutes=30)}], {"preset": "blitz", **zone}
        )
        posts = make_thread(*bold("Ann>Bob", "Cat>Dan", "Eve>Dan")).posts
        modtool.posts([replace(post, time=post.time.replace(tzinfo=None)) for post in posts])
        result = modtool("votecount", "--format", "json")
        assert json.loads(result.stdout)["settled"] is settled
        assert ("timezone" in result.stderr) is not settled

    def test_a_vote_with_no_time_matters_only_beside_the_deadline(self, modtool):
        modtool.game(FIVE, [{**DAY_ONE, "deadline": START + timedelta(hours=3, minutes=30)}], {"preset": "blitz"})
        posts = make_thread(*bold("Ann>Bob"), "Cat: hello", *bold("Ann>Dan")).posts
        for untimed, settled in ((2, True), (4, False)):
            modtool.posts([replace(post, time=None) if post.number == untimed else post for post in posts])
            assert modtool.json("votecount")["settled"] is settled


class TestRedVoteRulebook:
    def test_ten_players_need_six_four_and_three(self, count, modtool):
        report = count([], TEN, preset="red-vote")
        assert report["thresholds"] == {"majority": 6, "no_lynch": 6, "deadline": 4, "claim": 3}
        text = modtool("votecount").stdout
        assert all(part in text for part in ("takes 6 to lynch or for No Lynch", "takes 4", "3 votes may claim"))

    def test_half_of_ten_is_not_enough_and_six_is(self, count):
        votes = red(*(f"{voter}>Jon" for voter in TEN[:6]))
        assert dies(count(votes[:5], TEN, preset="red-vote")) is None
        assert dies(count(votes, TEN, preset="red-vote")) == ["Jon"]

    def test_five_against_five_for_no_lynch_kills_nobody(self, count):
        votes = red(*(f"{voter}>Jon" for voter in TEN[:5]), *(f"{voter}>NO LYNCH" for voter in TEN[5:]))
        assert dies(count(votes, TEN, [LONG_AGO], preset="red-vote")) == []

    @pytest.mark.parametrize(("voters", "result"), [(3, []), (4, ["Jon"])])
    def test_the_deadline_needs_a_third_rounded_up(self, count, voters, result):
        assert dies(count(red(*(f"{v}>Jon" for v in TEN[:voters])), TEN, [LONG_AGO], preset="red-vote")) == result

    def test_no_lynch_in_the_lead_saves_the_runner_up(self, count):
        votes = red(*(f"{voter}>Jon" for voter in TEN[:4]), *(f"{voter}>NO LYNCH" for voter in TEN[4:9]))
        assert dies(count(votes, TEN, [LONG_AGO], preset="red-vote")) == ["NO LYNCH"]

    def test_a_no_lynch_majority_ends_the_day(self, count):
        report = count(red(*(f"{voter}>NO LYNCH" for voter in TEN[:6])), TEN, preset="red-vote")
        assert report["outcome"] == {"by": "hammer", "targets": ["NO LYNCH"], "post": 7}

    def test_only_red_votes_and_unvotes_count(self, count):
        lines = [*red("Ann>Bob", "Cat>Bob"), *bold("Dan>Bob"), 'Eve: <font color="#ff0000">vote: Ann</font>']
        lines += ['Cat: <span style="color:red">unvote Bob</span>', "Ann: <b>unvote Bob</b>"]
        assert tally(count(lines, preset="red-vote")) == {"Bob": ["Ann"], "Ann": ["Eve"]}

    def test_the_count_shows_who_may_claim(self, count, modtool):
        count(red("Ann>Jon", "Bob>Jon", "Cat>Jon", "Dan>Ida", "Eve>Ida"), TEN, preset="red-vote")
        lines = modtool("votecount", "--format", "text").stdout.splitlines()
        assert [line.split()[0] for line in lines if "(may claim)" in line] == ["Jon"]


class TestBlitzRulebook:
    def test_a_majority_of_nine_is_five_and_then_nothing_changes(self, count):
        lines = [*bold(*(f"{voter}>Ida" for voter in TEN[:5])), "Ann: <b>Unvote</b>", *bold("Fay>Ann")]
        report = count(lines, TEN[:9], preset="blitz")
        assert (report["outcome"]["post"], tally(report)) == (6, {"Ida": TEN[:5]})

    @pytest.mark.parametrize("line", ["Vote: Bob", "<b>vote Bob</b>", '<span style="color:red">Vote: Bob</span>'])
    def test_a_vote_must_be_bold_and_follow_the_syntax(self, count, line):
        assert tally(count([f"Ann: {line}"], preset="blitz")) == {}

    def test_clear_abbreviations_count_and_ambiguous_ones_do_not(self, count):
        report = count(
            bold("Ann>Barth", "Marimba>Ann", "Marimba>Mari"),
            ["Ann", "Bartholomew", "Marigold", "Marimba"],
            preset="blitz",
        )
        assert tally(report) == {"Bartholomew": ["Ann"], "Ann": ["Marimba"]}
        assert [doubt["typed"] for doubt in report["doubts"]] == ["Mari"]

    @pytest.mark.parametrize("unvote", ["Unvote", "Unvote: Bob"])
    def test_unvotes_with_or_without_a_name(self, count, unvote):
        assert tally(count([*bold("Ann>Bob"), f"Ann: <b>{unvote}</b>"], preset="blitz")) == {}

    def test_no_unvote_is_needed_to_move(self, count):
        assert tally(count(bold("Ann>Bob", "Ann>Cat"), preset="blitz")) == {"Cat": ["Ann"]}

    def test_the_leader_dies_at_the_deadline(self, count):
        assert dies(count(bold("Ann>Bob"), events=[LONG_AGO], preset="blitz")) == ["Bob"]

    @pytest.mark.parametrize(("against", "result"), [(2, ["Eve"]), (3, ["NO LYNCH"])])
    def test_no_lynch_needs_a_majority(self, count, against, result):
        lines = bold("Dan>Eve", *(f"{voter}>No Lynch" for voter in FIVE[:against]))
        assert dies(count(lines, events=[LONG_AGO], preset="blitz")) == result

    def test_hated_can_count_as_votes_at_the_deadline(self, count):
        players = [*FIVE[:4], {"name": "Eve", "modifiers": ["hated", "hated"]}]
        assert dies(count(bold("Ann>Bob"), players, [LONG_AGO], preset="blitz", hated_at_deadline=True)) == ["Eve"]
