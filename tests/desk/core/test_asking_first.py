"""Nothing that the moderator has built or typed is thrown away without a question."""

import pytest

OWN = "1 goon, 1 cop, 3 townie"
HAG = {"name": "Hag", "team": "town", "text": "Curse somebody."}


@pytest.mark.parametrize(
    ("page", "typed", "button", "yes", "work"),
    [
        ("roles", {}, "Use Vengeful", "Throw it away", OWN),
        ("roles", {}, "Clear it", "Throw it away", OWN),
        ("roles/own?secrets=1", {}, "Remove Hag", "Remove it", "Curse somebody"),
        ("roles/own?secrets=1", {"name": "hag", "text": "Fly."}, "Save the role", "Replace it", "Curse somebody"),
        ("roster", {}, "Remove Ann", "Remove them", "Nan"),
        ("rules/changes", {}, "Remove", "Remove it", "on_day"),
    ],
)
def test_what_was_built_goes_only_after_a_yes(client, modtool, page, typed, button, yes, work):
    players = [{"name": "Ann", "aliases": ["Nan"]}, "Bob", "Cat", "Dan", "Eve"]
    modtool.game(players, [], {"changes": [{"on_day": 1, "hammer": False}]}, [HAG], setup=OWN)
    client.open(page).fill(**typed).press(button).press("No, go back")
    assert work in modtool.read("game.toml")
    client.press(button).press(yes)
    assert work not in modtool.read("game.toml")


def test_there_is_no_question_where_nothing_is_lost(client, modtool):
    modtool.game(events=[], roles=[HAG], setup="matrix6")
    assert "Saved" in client.open("roles").press("Use Vengeful").text
    assert "Removed Ann" in client.open("roster").press("Remove Ann").text
    assert "Saved" in client.open("roles/own?secrets=1").press("Edit Hag").fill(text="Fly.").press("Save the role").text


def test_leaving_typed_work_asks_and_saving_it_does_not(desk, game):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    asked = []
    desk.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))

    def stays_after(control):
        address = desk.page.url
        with desk.page.expect_event("dialog"):
            control.click(no_wait_after=True)
        return desk.page.url == address and bool(asked.pop())

    outbox = desk.page.get_by_role("link", name="Outbox")
    desk.open("end-day").page.click("#field-story")
    desk.fill(story="The tide takes her.", deadline="whenever")
    assert stays_after(outbox)
    assert "whenever" in desk.press("Preview").page.inner_text("#error-deadline")
    assert stays_after(outbox)  # the form was refused, and is still not saved
    desk.fill(deadline="").press("Preview")
    assert stays_after(outbox)  # only the preview holds the story
    desk.press("Record and send")
    assert not asked and "The tide takes her." in game.posted[0]


def test_a_day_is_not_ended_unawares_while_a_governor_can_pardon(client, modtool):
    roles = {"Ann": "governor", "Bob": "townie", "Cat": "townie", "Dan": "townie", "Eve": "goon"}
    modtool.game([{"name": name, "role": role} for name, role in roles.items()])
    modtool.thread(*(f"{name}: <b>Vote: Bob</b>" for name in ("Cat", "Dan", "Eve")))
    page = client.open("end-day").press("Preview the day's end").press("Record, and paste it myself")
    assert "something for you to check" in page.text and "pardon" not in page.text
    assert modtool.state.phase == "day"
    page.press("Record, and paste it myself")
    assert modtool.state.phase == "night"
    modtool("undo")
    client.open("end-day").press("Preview the day's end").reveal("Show the preview").press(
        "Record, and paste it myself"
    )
    assert modtool.state.phase == "night"
