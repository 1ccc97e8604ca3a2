"""The jobs of a moderator who never opens the game file."""

from datetime import UTC, datetime

import pytest

from modtool.app.core.house_rules import COMMON, PRESETS, change_in_words, house_rules
from modtool.app.plans import Stale
from modtool.app.setup import edits
from modtool.app.setup.checklist import checklist
from modtool.app.setup.demo import copy_demo
from modtool.errors import ModtoolError
from modtool.game.model import Player
from modtool.settings import preset_names, rules_for
from tests.helpers import opened

TYPED = """# café
format = 1
Title = '''Old
[rules]
'''  # mine
moderators = [
  "Mod", # me
]

[rules]
Lynch-Word = "a # b" # why
[[players]]
name = "Ann"
# about Bob
[[players]]
name = "Bob"
[[players]]
name = "Cat\""""
OWN = [("Hag", "kill"), ("Witch", "block")]
NAMES = ["Ann", "Bob", "Old Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy"]


def edit(path, job, *arguments):
    job(opened(path), *arguments)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_the_lines_concerned_change(tmp_path, encoding, ending):
    path = tmp_path / "game.toml"
    path.write_bytes(TYPED.replace("\n", ending).encode(encoding))
    edit(path, edits.change_heading, {"title": "New", "moderators": ["Mod"]})
    edit(path, edits.change_settings, {"lynch_word": "exile", "hammer": "no", "tie": "nobody"})
    edit(path, edits.remove_player, "ann")
    edit(path, edits.correct_player, "Cat", {"name": "Cat", "aliases": ["Kit"]})
    wanted = TYPED.replace("Title = '''Old\n[rules]\n'''", 'title = "New"').replace('[[players]]\nname = "Ann"\n', "")
    wanted = wanted.replace('Lynch-Word = "a # b" # why', 'lynch_word = "exile" # why\nhammer = false')
    assert path.read_bytes() == f'{wanted}\naliases = ["Kit"]\n'.replace("\n", ending).encode(encoding)
    edit(path, edits.add_to_roster, [Player(name="Юля")])
    assert [player.name for player in opened(path).game.players] == ["Bob", "Cat", "Юля"]


def test_a_wrong_or_stale_edit_changes_nothing(modtool):
    path = modtool.game()
    before = path.read_bytes()
    with pytest.raises(edits.WrongValue) as wrong:
        edit(path, edits.change_settings, {"day_length": "soon", "quorum": "200", "hammer": "no"})
    assert wrong.value.key == "day_length"
    with pytest.raises(ModtoolError, match="already a player"):
        edit(path, edits.correct_player, "Ann", {"name": "bob"})
    earlier = opened(path)
    assert earlier.game and path.read_bytes() == before
    path.write_bytes(before + b"# typed meanwhile")
    with pytest.raises(Stale):
        edits.change_preset(earlier, "blitz")
    assert path.read_bytes() == before + b"# typed meanwhile"


def test_the_deal_closes_the_roster(modtool):
    modtool("new", *NAMES, "--mod", "Mod")
    modtool("deal", "--setup", "matrix6")
    with pytest.raises(ModtoolError, match="roster is closed"):
        edit(modtool.folder / "game.toml", edits.remove_player, "Ann")


@pytest.mark.parametrize("preset", preset_names())
def test_every_described_value_reads_back_as_itself(modtool, preset):
    modtool("new", *NAMES, "--mod", "Mod", "--preset", preset)
    path = modtool.folder / "game.toml"
    before, rules = path.read_bytes(), house_rules(opened(path).game.rules)
    edit(path, edits.change_settings, {rule.key: None if rule.value == "" else rule.value for rule in rules})
    assert path.read_bytes() == before
    assert preset in PRESETS and set(COMMON) <= {rule.key for rule in house_rules(rules_for(preset))}


def test_a_setting_overrides_the_setup_that_was_dealt(modtool):
    modtool("new", *NAMES[:5], "--mod", "Mod")
    modtool("deal", "--setup", "vengeful")
    path = modtool.folder / "game.toml"
    assert not opened(path).game.rules.nights
    edit(path, edits.change_settings, {"nights": "yes"})
    assert opened(path).game.rules.nights


def test_the_setup_and_the_roster_can_be_chosen_in_either_order(modtool):
    modtool("new", "Ann", "Bob", "--mod", "Mod")
    path = modtool.folder / "game.toml"
    edit(path, edits.change_heading, {"setup": "vengeful"})
    assert not next(step for step in checklist(opened(path)) if step.name == "roles").is_done
    for name in NAMES[2:5]:
        edit(path, edits.add_to_roster, [Player(name=name)])
    assert next(step for step in checklist(opened(path)) if step.name == "roles").is_done


@pytest.mark.parametrize(
    "written", ["changes = [{ on_day = 1, hammer = false }]", "[[rules.changes]]\non_day = 1\nhammer = false"]
)
def test_changes_of_rule_are_added_and_removed_however_they_were_written(tmp_path, written):
    path = tmp_path / "game.toml"
    path.write_text(TYPED.replace("# why", f"# why\n{written}"), encoding="utf-8")
    edit(path, edits.add_rule_change, {"from_alive": "3", "tie": "random"})
    edit(path, edits.remove_rule_change, 0)
    assert [change_in_words(one) for one in opened(path).game.rules.changes] == [
        ("With 3 or fewer alive", ["Who dies in a tie: random"])
    ]


def test_a_role_is_removed_with_its_abilities_and_no_others(tmp_path):
    path = tmp_path / "game.toml"
    roles = [f'[[roles]]\nname = "{name}" # mine\n[[roles.abilities]]\ndoes = "{does}"\n' for name, does in OWN]
    path.write_text("\n".join([TYPED, *roles]), encoding="utf-8")
    edit(path, edits.define, "roles", {"name": "Witch", "flavour": "Two\nlines", "team": None})
    edit(path, edits.remove_definition, "roles", "hag")
    [witch] = opened(path).game.roles
    assert (witch.flavour, [ability.does for ability in witch.abilities]) == ("Two\nlines", [("block",)])
    assert path.read_text(encoding="utf-8").count("# mine") == 3


def test_roles_dealt_elsewhere_are_read_as_a_setup_is(modtool):
    modtool("new", *NAMES[:5], "--mod", "Mod")
    path = modtool.folder / "game.toml"
    typed = ["Mafia 1-shot Roleblocker", "werewolf", "jester", "town", None]
    edit(path, edits.write_roles, {name: {"role": role} for name, role in zip(NAMES, typed, strict=False)})
    written = [edits.written_role(player) for player in opened(path).game.players]
    assert written == ["mafia 1-shot roleblocker", "werewolf-pack werewolf", "jester", "town", ""]


def test_the_demo_has_wagons_and_a_doubt_and_plays_to_its_end(modtool):
    copy_demo(modtool.folder, datetime.now(UTC))
    count = modtool("votecount")
    assert "Quince" in count.stdout and "Marlin" in count.stderr and "Marigold" in count.stderr
    modtool("record", "ruling", "14", "--vote", "Marlin")
    modtool("end-day", "--commit")
    for victim in ("Quince", "Tamsin", "Otterly"):
        modtool("night", modtool.write("actions.txt", f"Rook: kill {victim}"), "--commit", "--open-day")
        modtool("end-day", "--now", "--commit")
    modtool("night", modtool.write("actions.txt", "Rook: kill Marigold"), "--commit")
    assert "mafia" in modtool("end-game", "--commit").stdout.lower()
