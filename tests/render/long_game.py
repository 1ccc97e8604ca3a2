"""An invented game of four days. `python -m tests.render.long_game FOLDER` writes it, to look at its report."""

import random
import sys
from datetime import timedelta
from pathlib import Path

from modtool.posts import Post, Thread
from modtool.venues.forum.reading.jsonl import to_lines
from tests.helpers import START, game_text

PLAYERS = ["Barnacle", "Capstan", "Driftwood", "Ebb Tide", "Foghorn", "Gullwing", "Halyard", "Jetsam", "Kelp"]
THREAD = "https://forum.example/viewtopic.php?t=4"


def write_long_game(folder, players=PLAYERS, seed=7):
    chance, living, posts, events = random.Random(seed), list(players), [], []

    def post(author, html):
        number, time = len(posts) + 1, (posts[-1].time if posts else START) + timedelta(minutes=chance.randint(2, 70))
        posts.append(Post(number, str(number), author, time, html, f"{THREAD}&p={number}"))
        return number

    while len(living) > 2:
        number = (len(players) - len(living)) // 2 + 1
        events.append({"type": "day", "number": number, "post": post("Harbourmaster", "Dawn.")})
        votes, suspects = {}, chance.sample(living, 3)
        for turn in range(1000):
            author = chance.choices(living, [2 + place % 4 for place in range(len(living))])[0]
            target = chance.choice(
                suspects[min(turn // 45, 2) :][:2] if turn > 20 and chance.random() > 0.15 else living
            )
            too_soon = turn < 110 and list(votes.values()).count(target) >= len(living) // 2
            if chance.random() > 0.3 or target in (author, votes.get(author)) or too_soon:
                post(author, "Hmm.")
                continue
            votes[author] = target
            post(author, f"<b>Vote: {target}</b>")
            if list(votes.values()).count(target) > len(living) // 2:
                break
        living.remove(target)
        dusk, victim = post("Harbourmaster", "Dusk."), living.pop(chance.randrange(len(living)))
        events += [
            {"type": "death", "player": target, "cause": "lynch", "post": dusk},
            {"type": "night", "number": number, "post": dusk},
            {"type": "death", "player": victim, "cause": "night", "post": dusk},
        ]
    heading = {"title": "Fog over Gull Harbour", "thread": "thread.jsonl", "moderators": ["Harbourmaster"]}
    (folder / "game.toml").write_text(game_text(players, events[:-3], **heading), encoding="utf-8")
    (folder / "thread.jsonl").write_text("\n".join(to_lines(Thread(tuple(posts), THREAD))), encoding="utf-8")


if __name__ == "__main__":
    write_long_game(Path(sys.argv[1]))
