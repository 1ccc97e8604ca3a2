import email
import email.policy
import os

import pytest

from modtool.app.core.outbox import pm
from modtool.app.texts import pm_folders
from modtool.errors import ModtoolError
from modtool.render.messages import Message
from tests.helpers import opened


def deliver(modtool, *messages, **rules):
    game = opened(modtool.game(rules=rules))
    pm_folders.write_folder(game, "out", [pm(message.recipient, message) for message in messages])
    return modtool.folder / "out"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_any_name_gets_a_legal_file_of_its_own(modtool):
    names = ["../x", "CON", "a/b", "a:b", "A?B", "...", "Zoë", "漢" * 100]
    files = sorted(deliver(modtool, *(Message(name, "Hi", f"for {name}") for name in names)).glob("*.txt"))
    assert [file.stem for file in files[:6]] == ["01-x", "02-CON", "03-a_b", "04-a_b", "05-A_B", "06-player"]
    assert [file.read_text(encoding="utf-8") for file in files] == [f"To: {n}\nSubject: Hi\n\nfor {n}" for n in names]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read(modtool):
    folder = deliver(modtool, Message("Ann", "Hi", "x"), messages_by="email")
    assert {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())} == {0}


def test_nothing_stale_is_left(modtool):
    deliver(modtool, Message("Ann", "Hi", "old"), Message("Bob", "Hi", "old"))
    folder = deliver(modtool, Message("Cat", "Hi", "new"))
    assert set(contents(folder)) == {".modtool", "01-Cat.txt", "sheet.html"}
    assert {path.name for path in modtool.folder.iterdir()} == {"game.toml", "game.toml.records", "out"}
    deliver(modtool)
    assert not folder.exists()


def test_the_moderators_own_files_are_never_deleted(modtool):
    deliver(modtool, Message("Ann", "Hi", "old"))
    modtool.write("out/notes.txt", "mine")
    with pytest.raises(ModtoolError, match=r"did not write notes\.txt"):
        deliver(modtool, Message("Ann", "Hi", "new"))
    pm_folders.discard_folder(opened(modtool.folder / "game.toml"), "out")
    assert contents(modtool.folder / "out") == {"notes.txt": b"mine"}


def test_a_failure_half_way_changes_nothing(modtool, monkeypatch):
    deliver(modtool, Message("Ann", "Hi", "old"))
    before, write = contents(modtool.folder), pm_folders.write_file

    def full_disk(path, data):
        if path.suffix == ".html":
            raise OSError(28, "No space left on device")
        write(path, data)

    monkeypatch.setattr(pm_folders, "write_file", full_disk)
    with pytest.raises(ModtoolError, match="No space"):
        deliver(modtool, Message("Ann", "Hi", "new"))
    assert contents(modtool.folder) == before


@pytest.mark.parametrize(
    "name", ["Zoë", "x <eve@example.org>, y", "a\r\nBcc: eve@example.org", "=?utf-8?q?a=0ABcc:_x?="]
)
def test_a_draft_goes_to_one_address(modtool, name):
    folder = deliver(modtool, Message(name, f"For {name}", "Hallå\n", "ann@example.org"), messages_by="email")
    draft = email.message_from_bytes(next(folder.glob("*.eml")).read_bytes(), policy=email.policy.default)
    assert [address.addr_spec for address in draft["To"].addresses] == ["ann@example.org"]
    assert draft["Bcc"] is None and draft["Subject"].startswith("[mafia] For")
    assert draft.get_content().strip() == "Hallå"


def test_a_bad_address_is_refused(modtool):
    with pytest.raises(ModtoolError, match="not an address"):
        deliver(modtool, Message("Ann", "Hi", "x", "a@example.org, b@example.org"), messages_by="email")
