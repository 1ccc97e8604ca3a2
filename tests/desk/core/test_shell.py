"""The first screen."""


def test_an_empty_desk_offers_three_ways_to_begin(client):
    text = client.open().text
    assert "Count a thread" in text and "Start a game" in text and "Try the demo" in text


def test_several_games_share_a_desk(client, modtool):
    modtool.game(title="Harbour")
    modtool.write("second/game.toml", "players = [")
    assert "Harbour" in client.open().text and "Needs mending" in client.text


def test_each_area_fits_a_phone_and_is_legible_in_the_dark(desk, game):
    game.file(phase="day", title="The very long title of a game that was played in the fog of Gull Harbour")
    game.vote("Bob", "Ann", "Cat")
    game("pms")
    desk.page.set_viewport_size({"width": 360, "height": 740})
    desk.page.emulate_media(color_scheme="dark")
    for path in ("", "outbox", "host", "end-game", "wording/day"):
        desk.open(path).check_accessibility()
        assert desk.page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_the_keyboard_skips_the_navigation_and_shows_and_hides_a_secret(desk, game):
    game.file()
    game("pms")
    keys = desk.open("outbox").page.keyboard
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab", "Enter"):  # past "Write a post" and "Send everything"
        keys.press(key)
    desk.page.get_by_role("button", name="Hide the PM to Ann", expanded=True).wait_for()
    assert "investigate" in desk.text
    keys.press("Space")
    desk.page.get_by_role("button", name="Show the PM to Ann", expanded=False).wait_for()
    assert "investigate" not in desk.html
