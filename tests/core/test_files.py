"""A file reads as it was typed, or its encoding is named as the cause."""

from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.files import decode, write_file

WORDS = ["Zoë", "Søren", "Dan’s", "xX_$ł@y€r_Xx", "Борис", "さくら", "😀", "~*~é~*~", "½", "ÀÉ", "a", "Ann: kill Bob"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=8).map("\n".join)
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@settings(derandomize=True, max_examples=500)
@given(TEXTS | st.lists(st.sampled_from(WORDS) | st.text(st.characters(codec="utf-8", min_codepoint=1))).map("\n".join))
@example("# coding: cp1252\nZoë")
def test_utf_8_is_never_taken_for_anything_else(text):
    decoded = decode(text.encode(), "players.txt")
    assert (decoded.text, decoded.encoding) == (text.removeprefix("\ufeff"), "utf_8")
    assert decoded.mark + decoded.text.encode() == text.encode()


@pytest.mark.parametrize("name", ["Zoë", "Søren", "Renée\n", "Dan’s", "é"])
def test_one_western_name_is_read_in_windows_1252(name):
    assert decode(name.encode("cp1252"), "players.txt").text == name


@settings(derandomize=True)
@given(TEXTS, st.sampled_from(MARKED))
def test_a_marked_file_is_read_and_can_be_written_back(text, encoding):
    data = f"\ufeff{text}".encode(encoding)
    decoded = decode(data, "players.txt")
    assert decoded.text == text
    assert decoded.mark + decoded.text.encode(decoded.encoding) == data


def test_only_a_guess_is_told_and_only_once(tmp_path, caplog):
    text, name = "Zoë\nSøren\nRenée\nDan\nEve\n", str(tmp_path / "players.txt")
    decode(text.encode(), name)
    assert caplog.messages == []
    assert [decode(text.encode("cp1252"), name).text for _ in range(2)] == [text, text]
    (message,) = caplog.messages
    assert name in message and "Windows-1252" in message


def test_another_code_page_is_never_read_in_silence(tmp_path, caplog):
    decode("Борис\nГалина\nДмитрий\nDan".encode("cp1251"), str(tmp_path / "players.txt"))
    assert "save the file again as UTF-8" in caplog.text


@pytest.mark.parametrize(
    "data",
    [
        "Zoë\nSøren\n".encode() + "Renée".encode("cp1252"),
        "Zoë\nSøren".encode("utf-16-le"),
        "Dan".encode("utf-16-be"),
        b"\xef\xbb\xbfRen\xe9e, S\xf8ren",
        "さくら\nたけし\nひかり\nDan".encode("shift_jis"),
        "Zoë\nSøren".encode("utf-16")[:-1],
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0",
    ],
)
def test_mixed_or_unknown_encodings_are_refused(data):
    with pytest.raises(ModtoolError, match=r"players\.txt.*UTF-8"):
        decode(data, "players.txt")


@pytest.mark.parametrize("refusals", [5, 1000])
def test_on_windows_a_write_waits_a_moment_for_a_reader(tmp_path, monkeypatch, refusals):
    path, replace, pauses = tmp_path / "game.toml", Path.replace, []
    path.write_bytes(b"old")

    def as_on_windows(draft, target):
        if len(pauses) < refusals:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr("modtool.files._IS_WINDOWS", True)
    monkeypatch.setattr("modtool.files.time", SimpleNamespace(sleep=pauses.append))
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with nullcontext() if refusals == 5 else pytest.raises(ModtoolError, match="It is unchanged"):
        write_file(path, b"new")
    assert path.read_bytes() == (b"new" if refusals == 5 else b"old")
    assert sum(pauses) < 3 and list(tmp_path.iterdir()) == [path]
