"""Team chats, reminders at night, and the chat for those who watch."""

from tests.host.test_host import BOSS, TIMED, auto, dead, start, tell

ROLES = {"Ann": "cop", "Bob": "doctor", "Eve": "goon"} | dict.fromkeys(("Cat", "Dan", "Gus", "Hal"), "vanilla-townie")
CAST = [
    *({"name": name, "role": role} for name, role in ROLES.items()),
    {"name": "Fay", "role": "roleblocker", "team": "mafia"},
]
GRAVE = "https://chat.example/wreck"


class Den:
    def __init__(self, game, phase="night", players=CAST, kind="mafia", **rules):
        self.game, self.url = game, game.forum.start_thread("Mod", is_members_only=True)
        game.clock.advance(minutes=5)
        start(game, phase, players, hours=12, chats=[f"{kind}: {self.url}"], **rules)
        self._read = 1

    def say(self, author, text):
        self.game.clock.advance(seconds=70)
        return self.game.forum.reply(author, self.url, text)

    def answers(self):
        """What the host posts there at its next look."""
        auto(self.game)
        posts = [post.source for post in self.game.forum.posts(self.url) if post.author == "Mod"]
        new, self._read = posts[self._read :], len(posts)
        return "\n".join(new)

    def dawn(self):
        self.game.clock.time = self.game.state.deadline
        self.game.clock.advance(minutes=2)
        return self.answers()


def test_a_night_in_the_mafias_thread(game):
    den = Den(game)
    for author, text in (("Fay", "Dan is close."), ("Ann", "[b]investigate Eve[/b]"), ("Boss", "[b]Kill: Gus[/b]")):
        den.say(author, text)
    assert den.answers() == ""
    den.say("Eve", "Let's kill Cat")
    assert "does not count" in den.answers()
    den.say("Eve", "[b]Kill: Tugboat[/b]")
    assert "could not tell" in den.answers()
    den.say("Fay", "[b]Eve kills Cat[/b]\n[b]Block: Ann[/b]\n@Mod can the doctor save himself?")
    assert "Understood: you block Ann and have Eve kill Cat" in den.answers()
    assert "save himself" in "".join(game.received("Boss"))
    game.clock.advance(minutes=2)
    game.write_to_mod("Eve", "I kill Dan")
    assert "no longer stands" in den.answers()
    post = den.say("Eve", "kill Gus")
    game.write_to_mod("Eve", "I kill Hal")
    game.clock.advance(minutes=2)
    den.answers()
    post.source = "[b]kill Gus[/b]"
    assert "Understood: you kill Gus" in den.answers()
    game.clock.time = game.state.deadline
    den.say("Eve", "[b]kill Hal[/b]")
    assert "after the deadline" in den.answers()
    assert dead(game) == ["Gus"] and not any(word in "".join(game.posted) for word in ("Understood", "Tugboat"))
    den.say("Eve", "[b]kill Hal[/b]")
    assert "taken at night" in den.answers()


def test_a_deleted_order_and_an_unreadable_chat_each_hold_the_dawn(game):
    den = Den(game)
    post = den.say("Eve", "[b]Kill: Cat[/b]")
    den.answers()
    game.forum.posts(den.url).remove(post)
    assert "edited or deleted" in den.answers()
    topic = game.forum.topics.pop(den.url)
    game.clock.time = game.state.deadline
    assert "cannot be read" in game("night", "--inbox", "--commit", status=1).stderr
    auto(game)
    assert game.state.phase == "night" and "cannot be read" in game.received("Boss")[-1]
    game.forum.topics[den.url] = topic
    auto(game)
    assert game.state.phase == "night" and "withdrawn" in game.received("Boss")[-1]
    tell(game, "1")
    auto(game)
    assert game.state.phase == "day" and dead(game) == []


def test_by_hand_a_post_and_a_pm_of_one_minute_are_asked_about(game):
    den = Den(game)
    game.clock.time = game.clock.time.replace(second=0)
    den.say("Eve", "[b]Kill: Cat[/b]")
    game.write_to_mod("Fay", "kill Dan")
    game.clock.advance(minutes=2)
    game.modtool.write("actions.txt", "Ann: investigate Bob")
    assert "orders in it are left out" in game("night", "actions.txt").stderr
    assert "came last" in game("night", "--inbox").stderr
    den.say("Eve", "##kill Gus")
    game("night", "--inbox")
    game("night", "--inbox", "--commit")
    assert dead(game) == ["Gus"]


def test_a_neighbor_is_answered_alone(game):
    den = Den(
        game,
        players=[one | {"modifiers": ["neighbor"]} if one["name"] in "Ann Cat" else one for one in CAST],
        kind="neighbors",
    )
    den.say("Ann", "[b]investigate Eve[/b]"), den.say("Cat", "[b]protect Ann[/b]")
    assert den.answers() == "" and game.received("Cat") == []
    assert "you investigate Eve" in game.received("Ann")[0]


def test_a_pm_to_the_team(game):
    start(game, "night", CAST)
    for text in ("Dan is close. What do you think?", "Fine by me. [b]Kill: Cat[/b]"):
        game.write_to_mod("Eve", text).also_to = ("Fay",)
    game.write_to_mod("Ann", "investigate Eve").also_to = ("Bob",)
    auto(game)
    assert sorted(pm.to for pm in game.forum.all_pms if pm.sender == "Mod") == ["Ann", "Eve", "Fay"]
    assert all("you kill Cat" in game.received(name)[0] for name in ("Eve", "Fay"))


def test_reminders_go_to_whoever_has_not_acted_and_delay_others_alike(game):
    game.forum.flood_seconds = 15
    start(game, "night", CAST, hours=12)
    game.write_to_mod("Ann", "investigate Eve"), game.write_to_mod("Fay", "block Ann")
    auto(game)
    game.clock.advance(hours=10, minutes=30)
    game.write_to_mod("Cat", "alive")
    before = len(game.forum.all_pms)
    auto(game), auto(game)
    told = {pm.to: pm.body for pm in game.forum.all_pms[before:]}
    assert len(told) == len(game.forum.all_pms) - before and sorted(told) == ["Bob", "Cat", "Eve", "Fay"]
    assert "no action from you" in told["Bob"] and "Alive" in told["Cat"]
    assert all("its kill" in told[name] and "no action" not in told[name] for name in ("Eve", "Fay"))
    game.write_to_mod("Dan", "alive")
    auto(game)
    reminder = next(post for post in game.forum.posts(game.thread)[1:] if post.author == "Mod")
    assert (game.forum.pms("Dan")[-1].time - reminder.time).total_seconds() >= 15 * (len(CAST) + 1)


def test_an_unclear_action_by_day_is_put_to_its_author(game):
    start(game, players=[{"name": "Ann", "role": "vigilante", "modifiers": ["day"]}, *CAST[1:]])
    game.say("Ann", "[b]Shoot: Tugboat[/b]"), game.say("Cat", "[b]Shoot: Tugboat[/b]")
    auto(game)
    game.write_to_mod("Ann", "shoot the tugboat")
    auto(game)
    assert ["could not tell" in text for text in game.received("Ann")] == [True, True] and game.received("Cat") == []


def test_those_who_watch_get_the_link_when_they_may(game):
    game.forum.add_member("Boss"), game.forum.add_member("Uma")
    rules = TIMED | {"chats": [f"dead: {GRAVE}"], "spectators_replace_until": 1}
    game.file(CAST, "day", rules, moderators=BOSS, spectators=["Uma"])

    def linked():
        return sorted(pm.to for pm in game.forum.all_pms if GRAVE in pm.body)

    game("record", "death", "Cat", "--send", "--yes")
    game("record", "night", "--send", "--yes")
    auto(game)
    assert linked() == []
    game("record", "day", "--send", "--yes")
    assert linked() == ["Cat", "Uma"]
    game("record", "death", "Dan")
    assert GRAVE in next(game.modtool.folder.glob("chat-links/*Dan.txt")).read_text(encoding="utf-8")
    game("undo")
    game("send", "--yes")
    auto(game)
    assert linked() == ["Cat", "Uma"] and GRAVE not in "".join(game.posted)


def test_no_role_goes_out_while_a_guest_can_read_a_chat(game):
    den = game.forum.start_thread("Mod")
    game.forum.add_member("Boss")
    game.file(CAST, None, TIMED | {"chats": [f"mafia: {den}", f"dead: {GRAVE}"]}, moderators=BOSS, seed="b" * 64)
    auto(game)
    assert "Anyone can read the mafia chat" in game.received("Boss")[0] and game.received("Eve") == []
    assert "Anyone can read the mafia chat" in game("pms", "Eve").stderr
    game.forum.topics[den].is_members_only = True
    auto(game)
    assert "put it in bold" in game.received("Eve")[0] and den not in game.received("Ann")[0]


def test_a_reserve_who_took_a_seat_and_died_gets_the_link(game):
    game.forum.add_member("Uma")
    game.file(phase="day", rules=TIMED | {"chats": [f"dead: {GRAVE}"]}, reserves=["Uma"])
    game("record", "replace", "Eve", "Uma")
    game("record", "death", "Uma", "--send", "--yes")
    assert GRAVE in game.received("Uma")[-1]


def test_the_words_after_a_marked_kill_are_not_passed_over(game):
    den = Den(game)
    for text, answer in {
        "[b]Kill: Cat[/b]... actually no, Dan": "could not tell",
        "[b]Kill: Hal[/b] lol jk": "could not tell",
        "[b]Kill: Hal[/b]\nNo, wait.": "could not tell",
        "[b]Kill: Dan[/b]. No doctor would think of him.": "you kill Dan.",
        "[b]Kill: Gus[/b], Fay you do it": "have Fay kill Gus",
        "[b]Kill: Cat[/b]\nI'll make the kill": "you kill Cat.",
        "scratch that, don't kill Cat": "does not count",
    }.items():
        den.say("Eve", text)
        assert answer in den.answers(), text
