"""The replay of recorded games builds the host's situation by hand, so a change to the host can break it."""

import json
import lzma

from benchmarks.host_corpus import AS_THE_MODERATOR, HELD, replay_game

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve"]


def replayed(folder, last_vote):
    said = [("Mod", "Go."), ("Ann", "<b>Vote: Eve</b>"), ("Bob", "<b>Vote: Eve</b>"), ("Cat", f"<b>{last_vote}</b>")]
    record = {
        "moderators": ["Mod"],
        "no_lynch_at_half": False,
        "slots": [{"names": [name], "role": "Townie", "last_day": 2} for name in NAMES],
        "events": [],
        "days": [{"number": 1, "start": 0, "end": 3, "scored": True, "hammered": "Eve"}],
        "posts": [
            {"number": number, "id": str(number), "author": author, "time": f"2026-01-02T1{number}:00Z", "html": html}
            for number, (author, html) in enumerate(said)
        ],
    }
    (folder / "game.json.xz").write_bytes(lzma.compress(json.dumps(record).encode()))
    return replay_game(folder / "game.json.xz")


def test_a_replayed_day_ends_at_its_hammer_or_is_held_for_a_doubt(tmp_path):
    assert replayed(tmp_path, "Vote: Eve")[AS_THE_MODERATOR] == 1
    assert replayed(tmp_path, "Vote: Eve or Dan")[HELD] == 1
