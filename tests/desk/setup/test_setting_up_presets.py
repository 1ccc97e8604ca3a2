"""Every preset, through the desk's forms with no browser."""

import re

import pytest
import requests
from bs4 import BeautifulSoup

from modtool.desk.core.state import Desk
from modtool.desk.server import serving
from modtool.settings import preset_names
from tests.helpers import opened

NAMES = "Ann\nBob\nCat\nDan\nEve\nFay\nGus\nHal\nIvy"
PAGES = (
    "setup", "setup/details", "roster", "signups", "rules", "rules/preset", "rules/changes", "roles", "roles/build",
    "roles/own", "roles/teams", "roles/by-hand", "deal", "pms", "pms/confirmations", "opening", "login",
)  # fmt: skip
FOR_THE_TERMINAL = re.compile(r"\[rules\]|\[\[|\w = [\w\"\[]|(?<![\w-])--[a-z]|`")


class Forms:
    def __init__(self, address):
        self.root, self.session = address.partition("/?")[0], requests.Session()
        self.session.trust_env = False
        self.session.get(address)

    def open(self, path):
        answer = self.session.get(self.root + path)
        assert answer.status_code == 200, answer.text
        return BeautifulSoup(answer.text, "html.parser")

    def post(self, path, page=None, **values):
        page = page or self.open(path)
        hidden = {one["name"]: one["value"] for one in page.select("[name=token], [name=seen], [name=basis]")}
        answer = self.session.post(self.root + path, hidden | values)
        assert answer.status_code == 200, answer.text
        return BeautifulSoup(answer.text, "html.parser")

    def commit(self, path, **values):
        return self.post(path, self.post(path, **values), commit="record", **values)


@pytest.fixture
def forms(modtool, monkeypatch):
    monkeypatch.setattr("modtool.desk.core.work.PATIENCE_SECONDS", 600)
    with serving(Desk(modtool.folder)) as address:
        yield Forms(address)


@pytest.mark.parametrize("preset", preset_names())
def test_each_preset_is_set_up_with_no_word_of_the_game_file(forms, modtool, preset):
    forms.post("/new", source="names", title="Fog", moderators="Mod", names=NAMES, preset=preset)
    if not opened(modtool.folder / "fog/game.toml").game.rules.usual_setup:
        forms.post("/g/fog/roles", use=forms.open("/g/fog/roles").select_one("[name=use]")["value"])
    for page in PAGES:
        assert not FOR_THE_TERMINAL.findall(forms.open(f"/g/fog/{page}").main.text), page
    forms.commit("/g/fog/deal")
    forms.commit("/g/fog/pms")
    assert forms.open("/g/fog/pms").main.text.count("Waiting") == 9


def test_a_closed_setup_is_not_named_by_a_note(forms, modtool):
    forms.post("/new", source="names", title="Fog", moderators="Mod", names=NAMES)
    seen = [forms.post("/g/fog/roles/build?secrets=1", setup="2 goon\ngovernor\n5 townie")]
    seen += [forms.open(f"/g/fog/{page}") for page in ("setup", "deal", "opening")]
    assert "for 8, but the roster has 9" in seen[1].text
    forms.post("/g/fog/roster", remove="Ivy")
    seen += [forms.post("/g/fog/deal"), forms.commit("/g/fog/deal"), forms.post("/g/fog/pms")]
    assert "it may hold a warning" in seen[-3].text
    assert not any("governor" in str(page).lower() for page in seen)


def test_a_file_with_no_seed_can_be_dealt(forms, modtool):
    modtool.write("game.toml", 'format = 1\nmoderators = ["Mod"]\nsetup = "goon, 8 townie"\n')
    forms.post("/g/game.toml/roster", names=NAMES)
    forms.commit("/g/game.toml/deal")
    assert all(seat.role for seat in modtool.state.seats)


def test_a_note_names_the_rule_as_its_form_does(client, modtool):
    modtool.game(["Ann", "Bob", "Cat", "Dan", "Eve"], (), {"nights": True}, setup="vengeful")
    modtool.thread()
    page = client.open("opening").text
    assert 'To show it, change "Open setup" under Set up, House rules.' in page
    assert '"Nights": no is not yet in force' in page
    told = modtool("opening").stderr
    assert "add under [rules]: open_setup = true" in told and "nights = false is not yet in force" in told


def test_a_thread_with_no_game_gets_advice_for_the_desk(forms, game):
    assert "Or start the game from a list of names." in forms.post("/new", source="running", thread=game.thread).text
