"""Seeded bots play whole games through an unlucky host. Each must end as the same game does by hand."""

import os
import random
import re
from collections import Counter

import pytest

from modtool.app.core.outbox import receipts
from modtool.game.events.night import Dawn
from modtool.game.events.seats import Death
from modtool.game.ledger import Ledger
from modtool.game.records import Records
from modtool.roles.knowledge import title_of
from modtool.settings import preset_names
from modtool.variants import mechanics_of
from tests.helpers import game_text, make_thread
from tests.host.bots import Bots, plain
from tests.host.mishaps import MISHAPS, UnluckyHost
from tests.render.reading import codes_in, repeats_in

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus"]
CARDS = "werewolf, doppelganger, seer, witch, robber, troublemaker, drunk, paranormal-investigator, tanner, hunter"
HOUSE_RULES = {"day_length": "2 days", "at_deadline": "plurality"}
CHANGES = '\n[[rules.changes]]\nfrom_day = 2\nlocked_votes = true\ntie = "random"\n'
BY_HAND = {"messages_by": "pm", "day_threads": False}  # neither changes what happens
GAMES = {
    "classic": ("goon, mafia roleblocker, cop, doctor, 3 vt", {}),
    "blitz": ("goon, cop, 1-shot vigilante, lover vt, lover vt, universal-backup, vt", {"preset": "blitz"}),
    "red-vote": ("goon, sk, tracker, bus-driver, hider, 2 vt", {"preset": "red-vote"}),
    "roulette": ("2 goon, 5 vt", {"preset": "roulette"}),
    "village": ("village + psychic", {"preset": "village"}),
    "table": ("classic-mix", {"preset": "table", "day_length": "5 minutes", "night_length": "5 minutes"}),
    "one-night": (CARDS, {"preset": "one-night"}),
    "two-teams": ("mafia goon, werewolf goon, 1-shot dayvig, doctor, 3 vengeful", HOUSE_RULES),
    "day-threads": ("2 goon, cop, doctor, 3 vt", {"day_threads": True}),
    "approved": ("goon, cop, doctor, 4 vt", {"night_length": "1 day"}),
}
SEEDS = os.environ.get("HOST_SEEDS", "0").split()  # give more to search further


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", sorted({*GAMES, *preset_names()}))  # a new preset needs a game here
def test_a_hosted_game_ends_as_it_does_by_hand(game, monkeypatch, kind, seed):
    chance, (setup, rules) = random.Random(f"{kind} {seed}"), GAMES[kind]
    game.forum.add_member("Boss")
    game.forum.box_size = 500
    heading = {"setup": setup, "seed": chance.randbytes(32).hex(), "moderators": ["Mod", "Boss"]}
    apart = {"vote_thread": game.forum.start_thread("Mod")} if kind == "two-teams" else {}
    game.file(NAMES, rules=rules, **heading, **apart)
    game.modtool.write("hand/game.toml", game_text(NAMES, (), rules | BY_HAND, thread="thread.jsonl", **heading))
    for file in ("game.toml", "hand/game.toml") if apart else ():
        game.modtool.write(file, game.modtool.read(file) + CHANGES)

    host = UnluckyHost(game, chance, monkeypatch, auto=True)
    bots = Bots(game, host, chance, NAMES)
    play(game, host, bots, approving=kind == "approved")
    hosted, by_hand = game.opened.game, played_by_hand(game.modtool, bots.played)

    assert story_of(hosted) == story_of(by_hand)
    assert set(host.suffered) == set(MISHAPS)
    assert "hold" not in " ".join(game.receipts)
    # A late "no action" means nothing in Russian Roulette, so it is passed on.
    told = [pm for pm in game.received("Boss") if not (kind == "roulette" and "\n> no action\n\n" in pm)]
    assert kind in ("approved", "day-threads") or told == []
    assert kind != "day-threads" or len(game.forum.topics) > 1
    assert_each_text_arrived_once(game)
    assert_no_text_has_a_code_or_repeats_itself(game)
    assert_players_learned_only_what_they_would_by_hand(game, bots)
    assert "e-mail" not in "".join([game.forum.posts(game.thread)[0].source, *bots.mail("Ann")])
    game.modtool.write("reveal.txt", bots.posts[-1])
    assert "Verified" in game("verify", "reveal.txt").stdout


def play(game, host, bots, approving):
    host.catch_up()
    bots.confirm()
    host.catch_up()
    host.auto = not approving
    for _ in range(30):
        if game.state.phase == "over":
            return
        before, secrets, posts = game.opened.game, living_roles(game), len(bots.posts)
        bots.day() if game.state.phase == "day" else bots.night()
        host.catch_up()
        while bots.last_shots() or boss_answers(game, bots):
            host.catch_up()
        assert mechanics_of(before).stage(before) or game.state != before.state, game.received("Boss")
        public = "".join(post for post in bots.posts[posts:] if "MODTOOL REVEAL" not in post)
        assert not [title for title in secrets & living_roles(game) if title in public]
    pytest.fail("the game did not end")


def living_roles(game):
    """Those that no flip has shown."""
    now = game.opened.game
    flipped = " ".join(title_of(now, seat) for seat in now.state.seats if not seat.alive)
    return {title for seat in now.state.living if (title := title_of(now, seat)) not in flipped}


def boss_answers(game, bots):
    """The moderator approves what is ready, and opens a thread when asked. Says whether they wrote."""
    unread = [pm for pm in game.forum.pms("Boss") if not pm.is_read]
    written = len(game.forum.all_pms)
    for pm in unread:
        pm.is_read = True
        if "1. Approve it" in pm.body:
            game.write_to_mod("Boss", "approve", f"Re: {pm.subject}")
        elif "send me its address" in pm.body:
            bots.days_thread = game.forum.start_thread("Boss")
            game.write_to_mod("Boss", bots.days_thread.removeprefix(game.forum.url))
    return len(game.forum.all_pms) > written


def played_by_hand(modtool, played):
    posts = []

    def run(*words):
        modtool.posts(make_thread(*posts).posts, "hand/thread.jsonl")
        return modtool(*words, "--game", "hand/game.toml")

    def now():
        return Ledger.open(modtool.folder / "hand/game.toml").game

    run("deal"), run("pms")
    for place, phase in enumerate(played):
        if now().state.phase != phase.phase or now().state.ended:
            posts.append("Mod: It begins.")
            run("record", phase.phase)
        file = modtool.write(f"hand/{place}.txt", "\n".join([*passes(now(), phase), *phase.lines]))
        for order in phase.day_actions:
            run("record", "action", *order.split(": "))
        posts += [f'{voter}: <b><font color="red">Vote: {target}</font></b>' for voter, target in phase.votes]
        if phase.phase == "night":
            run("night", file, "--commit")
        elif phase.votes or phase.lines:
            run("end-day", *[file] * bool(phase.lines), "--now", "--commit")
        for shot in phase.shots:
            run("record", "shot", *shot)
    run("end-game", "--commit")
    return now()


def passes(game, phase):
    """By hand, One Night's silent players need a line."""
    lines = mechanics_of(game).passes(game) if phase.phase == "night" else []
    return [line for line in lines if not any(sent.split(":")[0] == line.split(":")[0] for sent in phase.lines)]


def story_of(game):
    deaths = [(state.phase, state.number, e.player, e.cause) for e, state in game.replay() if isinstance(e, Death)]
    results = [(dawn.results, dawn.notices) for dawn in game.events_of(Dawn)]
    return deaths, results, game.events[-1].teams, game.events[-1].players


def assert_each_text_arrived_once(game):
    made = receipts(game.opened.records)
    assert {receipt.state for receipt in made} == {"sent"}
    on_the_forum = [(pm.to, pm.body) for pm in game.forum.all_pms if pm.sender == "Mod"]
    replies = [post for topic in game.forum.topics.values() for post in topic.posts[1:]]
    on_the_forum += [(None, post.source) for post in replies if post.author == "Mod"]
    assert Counter(on_the_forum) == Counter(
        (one.recipient, one.body.strip()) for one in made if one.key != "first-post"
    )


def assert_no_text_has_a_code_or_repeats_itself(game):
    for text in receipts(game.opened.records):
        words = plain(text.body).partition("To check the deal")[0]
        assert codes_in(words) == [], words
        assert repeats_in(words.partition("Sample role PM")[0]) == [], words
    over = [post.partition("\n")[0] for post in game.posted if "The vote is over." in post]
    assert len(over) == len(set(over)), "a final count was posted twice"


def assert_players_learned_only_what_they_would_by_hand(game, bots):
    """Each PM is one that they get by hand too, or an answer that names no role and nobody whom they did not."""
    by_hand = receipts(Records(game.modtool.folder / "hand/game.toml"))
    titles = {title_of(game.opened.game, seat) for seat in game.state.seats}
    for name in NAMES:
        own = "\n".join(pm.body for pm in game.forum.pms("Mod") if pm.sender == name)
        theirs = [one for one in receipts(game.opened.records) if one.recipient == name]
        answers = [one for one in theirs if re.match(r"answer/|.*/shot/", one.key)]
        news = [gist(one.body) for one in theirs if one not in answers]
        assert news == [gist(one.body) for one in by_hand if one.recipient == name]
        said = "\n".join(one.body for one in answers)
        assert not [word for word in (*NAMES, *titles) if word in said and word not in name + own]


def gist(body):
    """Without the lines about where and how to write, which differ by hand."""
    lines = plain(body).split("\n")
    return [line for line in lines if line and not re.search("thread|To confirm", line)]
