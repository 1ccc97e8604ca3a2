"""Whole messages in an actions file. Those in inboxes/ come from real phpBB 3.3, SMF 2.1 and MyBB 1.8 boards."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.night.nights import players

INBOXES = Path(__file__).with_name("inboxes")
ROSTER = [*players("Cleo doctor, Zoë goon, Bob, Gus, Fay"), {"name": "Mr. O'Neil", "role": "cop"}]
LAYOUTS = {
    "phpbb": "Re: Your role\nSent: Mon Jan 05, 2026 {time}\nFrom: {who}\nRecipient: Hana\n\n{text}\nTop\n\n",
    "smf": "{who}\nNewbie\nPosts: 3\nTonight\n« Sent to: Hana on: January 05, 2026, {time} »\n{text}\n\n",
    "mybb": "Tonight\n{who}\nMember\nPosts: 3\n01-05-2026, {time}\nTo: Hana\n{text}\n\n",
    "xenforo": "{who}\nNew member\nJan 5, 2026 at {time}\n{text}\nReport\nLike Reply\n\n",
    "discord": "{who} — Today at {time}\n{text}\n",
    "e-mail": "From: {who}\nDate: Jan 5 2026 {time}\nSubject: Tonight\n\n{text}\n\n",
}


def pm(who, text, time="7:30 pm", layout="phpbb"):
    return LAYOUTS[layout].format(who=who, text=text, time=time)


@pytest.fixture
def night(modtool):
    def run(text, *before, **keys):
        events = [*before, {"type": "night", "number": 1 + bool(before), **keys}]
        modtool.game(ROSTER, events, {"date_order": "mdy"}, moderators=["Hana"])
        modtool.write("actions.txt", text)
        return modtool.json("night", "actions.txt")

    return run


def done(report):
    return {action["player"]: action["targets"] for action in report["actions"]} if report["settled"] else "asks"


def saved(name):
    return (INBOXES / name).read_text("utf-8")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_pasted_messages_count_in_the_order_of_their_times(night, layout):
    messages = [("Cleo", "Bob instead, sorry", "9:00 pm"), ("Zoë", "Hi!\n\nkill Gus\n\nZoë", "8:00 pm")]
    messages += [("Hana", "Zoë, what do you do?", "7:45 pm"), ("Cleo", "protect Fay", "7:30 pm")]
    assert done(night("".join(pm(*one, layout) for one in messages))) == {"Cleo": ["Bob"], "Zoë": ["Gus"]}


@pytest.mark.parametrize("engine", ["phpbb", "smf", "mybb"])
def test_a_reply_to_the_role_pm_as_a_browser_copies_it(night, modtool, engine):
    text = saved(f"copied-{engine}.txt")
    report = night(f"Zoë: kill Gus\n{text}\n{text}")
    assert (done(report), report["rejected"]) == ({"Cleo": ["Bob"], "Zoë": ["Gus"]}, [])
    assert "protect Bob, from the words \"I'll protect Bob" in modtool("night", "actions.txt").stderr


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("line", ["Zoë: no action", "mod: cancel Zoë", "Hana: kill Cleo"])
def test_a_message_speaks_for_its_sender_alone(night, layout, line):
    report = night("Zoë: kill Gus\n" + pm("Bob", line, layout=layout))
    assert (report["deaths"], report["rulings"]) == (["Gus"], [])
    assert "move it above the first message" in report["questions"][0]


@pytest.mark.parametrize("name", ["phpbb.xml", "phpbb-excel.csv"])
def test_an_export_inside_a_message_is_only_words(night, name):
    assert night(pm("Bob", saved(name), layout="discord"))["actions"] == []


def test_a_strangers_message_does_not_join_the_one_above(night):
    report = night(pm("Cleo", "protect Bob") + pm("Visitor", "actually protect Gus"))
    assert (done(report), report["ignored"][0]["reason"]) == ({"Cleo": ["Bob"]}, "Visitor is not playing")


def test_two_messages_of_one_minute_are_not_put_in_order_by_a_guess(night):
    both = pm("Cleo", "protect Bob") + pm("Cleo", "protect Gus")
    assert done(night("Zoë: kill Gus\n" + both)) == "asks"
    assert night("Zoë: kill Fay\n" + both)["settled"]


def test_a_time_with_no_zone_is_late_only_if_it_is_late_in_every_zone(night):
    def with_deadline(day, above=""):
        return done(night(above + pm("Zoë", "kill Gus"), deadline=datetime(2026, 1, day, 19, tzinfo=UTC)))

    assert [with_deadline(day) for day in (3, 5, 6)] == [{}, "asks", "asks"]
    assert with_deadline(8) == with_deadline(6, "mod: pasted in time\n") == {"Zoë": ["Gus"]}
    assert with_deadline(5, "mod: allow Zoë\n") == {"Zoë": ["Gus"]}


@pytest.mark.parametrize("name", ["phpbb.xml", "phpbb-excel.csv", "phpbb-plain.csv", "phpbb-semicolons.csv"])
def test_phpbbs_export(night, name):
    """Zoë's message imitates the end of a record and the start of one by Cleo."""
    report = night(f"mod: save Fay\n{saved(name)}")
    assert [(one["sender"], one["understood"]) for one in report["read"]] == [
        ("Mr. O'Neil", "investigate Zoë"),
        ("Cleo", "protect Bob"),
    ]
    assert (len(report["rejected"]), len(report["questions"]), report["rulings"]) == (1, 1, ["save Fay"])
    assert any("imitate" in note for note in report["notes"]) == (name in ("phpbb-plain.csv", "phpbb-semicolons.csv"))


def test_an_export_leaves_out_earlier_nights_and_asks_about_the_day(night):
    def at(second):
        return datetime(2026, 12, 25, 17, 24, second, tzinfo=UTC)

    before = [{"type": "night", "number": 1}, {"type": "dawn", "time": at(52)}, {"type": "day", "number": 2}]
    report = night(saved("phpbb.xml"), *before, time=at(56), deadline=at(58))
    assert report["read"] == []
    assert ["after the deadline" in report["rejected"][0]["reason"], len(report["rejected"])] == [True, 2]
    assert ["Mr. O'Neil" in question for question in report["questions"]] == [True]


@pytest.mark.parametrize("name", ["phpbb.xml", "phpbb-excel.csv", "phpbb-plain.csv"])
def test_a_line_below_an_export_is_not_lost(night, modtool, name):
    night("")
    modtool.write("actions.txt", f"{saved(name)}\nmod: save Fay")
    assert "above" in modtool("night", "actions.txt", status=1).stderr


@pytest.mark.parametrize(
    "row",
    [
        '"Tonight","Zoë","2026-01-05T19:30:00+00:00","","kill Gus",""',
        "Tonight;Zoë;2026-01-05 19:30:00+00:00;;kill Gus;",
        "Tonight, Zoë, 2026-01-05T19:30:00Z, , kill Gus,",
    ],
)
def test_an_export_that_a_spreadsheet_has_changed_is_refused_as_one(night, modtool, row):
    assert done(night("sep=,\nTonight,Zoë,2026-01-05T19:30:00+00:00,,kill Gus,\n")) == {"Zoë": ["Gus"]}
    modtool.write("actions.txt", row)
    assert "Export the inbox again" in modtool("night", "actions.txt", status=1).stderr
