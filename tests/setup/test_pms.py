import pytest

from modtool.roles.definitions import shipped_modifiers, shipped_roles

CAST = [
    {"name": "Ann", "role": "cop", "modifiers": ["2-shot", "1-shot-bulletproof"], "email": "ann@example.org"},
    {"name": "Bob", "role": "goon"},
    {"name": "Cat", "role": "Groupie", "team": "mafia"},
    {"name": "Dan", "role": "traitor"},
    {"name": "Eve", "role": "Oracle"},
]
ROLES = [
    {"name": "Groupie", "like": "roleblocker", "verb": "adore", "flavour": "You never miss a show."},
    {"name": "Oracle", "text": "Ask me one question."},
]


def pm(modtool, player):
    return modtool("pms", player, "--format", "text").stdout


def test_a_pm_says_all_that_its_reader_needs(modtool):
    modtool.game(CAST, roles=ROLES, title="Encore", rules={"chats": ["Mafia: https://chat.example/m"]})
    text = pm(modtool, "cat")
    for part in ("Hello Cat, and welcome to Encore", "Mafia Groupie", "never miss a show", "Cat: adore PLAYER"):
        assert part in text
    for part in ("Cat: kill PLAYER", "Your partner: Bob (", "chat.example/m", "The mafia wins when", "To confirm"):
        assert part in text
    assert "2 uses" in pm(modtool, "Ann") and "Ask me one question." in pm(modtool, "Eve")
    assert not any(secret in pm(modtool, "Dan") for secret in ("Bob", "Cat", "chat.example", "Team kill"))


def test_every_role_and_modifier_has_a_pm(modtool):
    players = [{"name": f"P {name}", "role": name} for name in shipped_roles() if name != "enabler"]
    players += [{"name": f"M {m}", "role": "cop", "modifiers": [m.replace("N", "2")]} for m in shipped_modifiers()]
    needs = {"P lyncher": {"target": "P cop"}, "M switched": {"role": "bulletproof"}}
    modtool.game([player | needs.get(player["name"], {}) for player in players])
    assert modtool("pms").stdout == ""
    texts = [file.read_text(encoding="utf-8") for file in sorted((modtool.folder / "pms").glob("*.txt"))]
    for player, text in zip(players, texts, strict=True):
        assert text.startswith(f"To: {player['name']}\n") and f"Hello {player['name']}," in text
        assert "How you win" in text and "\n\n\n" not in text and "None" not in text


def test_a_substitute_learns_what_the_seat_knew(modtool):
    results = [
        {"player": "Ann", "ability": "investigate", "reads": "team", "target": "Bob", "result": "not-town"},
        {"player": "Eve", "ability": "track", "target": "Dan", "result": ["Cat"]},
    ]
    events = [
        {"type": "night", "number": 1},
        {"type": "use", "player": "Ann", "ability": "investigate"},
        {"type": "use", "player": "Ann", "ability": "bulletproof"},
        {"type": "dawn", "results": results},
        {"type": "replace", "player": "Ann", "by": "Yan"},
        {"type": "replace", "player": "Bob", "by": "Zed"},
    ]
    modtool.game(CAST, events, roles=ROLES, rules={"messages_by": "email"})
    text = pm(modtool, "Yan")
    assert "You take over from Ann" in text and "Night 1" in text and "Bob is not town" in text
    assert text.count("Uses left") == text.count("Uses left: 1.") == 1 and "Cat" not in text
    assert "ann@example.org" not in modtool.read("pm/01-Yan.eml") + modtool.read("pm/sheet.html")
    assert "Your partner: Cat" in pm(modtool, "Zed") and "Your partner: Zed" in pm(modtool, "Cat")
    assert "replaced by Yan" in modtool("pms", "Ann", status=1).stderr


def test_the_lines_that_a_pm_says_to_send_are_accepted(modtool):
    roles = ("bus-driver", "commuter", "redirector", "Groupie", "babysitter", "seer", "goon", "alien", "hider")
    players = [
        {"name": name, "role": role}
        for name, role in zip(["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy"], roles, strict=True)
    ]
    modtool.game(
        [*players, *({"name": n, "role": "vt"} for n in ("Xia", "Yan"))], [{"type": "night", "number": 1}], roles=ROLES
    )
    for player in players:
        line = pm(modtool, player["name"]).split("send me: ")[1].split("\n")[0]
        actions = modtool.write("actions.txt", line.replace("PLAYER", "Xia", 1).replace("PLAYER", "Yan"))
        assert modtool.json("night", actions)["rejected"] == [], line


def test_a_game_by_email_gets_plain_drafts(modtool):
    modtool.game(CAST, roles=ROLES, rules={"messages_by": "email"})
    assert "no e-mail address for Bob, Cat, Dan, Eve" in modtool("pms").stderr
    draft = modtool.read("pms/01-Ann.eml")
    assert "To: Ann <ann@example.org>" in draft and "Subject: [mafia] Role for Ann" in draft and "[b]" not in draft


PAIRS = [
    {"name": name, "role": "neighbor", "partner": partner}
    for name, partner in (("Ann", "Bob"), ("Bob", "Ann"), ("Cat", "Dan"), ("Dan", "Cat"))
]


def test_each_of_two_chats_gets_its_own_link(modtool):
    modtool.game(PAIRS, rules={"chats": ["neighbours Cat: https://chat.example/c"]})
    assert "chat.example" in pm(modtool, "Dan") and "chat.example" not in pm(modtool, "Bob")


@pytest.mark.parametrize(
    ("players", "chats", "complaint"),
    [
        (PAIRS, ["neighbors: https://chat.example/a"], "several neighbor chats"),
        (PAIRS, ["neighbors Ann: https://chat.example/a", "neighbors Cat: https://chat.example/a"], "repeats"),
        (PAIRS, ["https://chat.example/a"], "write"),
        ([*PAIRS, "Eve"], [], "Eve has no role"),
        ([{"name": "Ann", "role": "cop", "modifiers": ["1-shoot"]}], [], "no modifier"),
    ],
)
def test_nothing_is_written_where_a_pm_could_be_wrong(modtool, players, chats, complaint):
    modtool.game(players, rules={"chats": chats})
    assert complaint in modtool("pms", status=1).stderr
    assert [path.name for path in modtool.folder.iterdir()] == ["game.toml"]
