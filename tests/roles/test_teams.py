"""Several teams, wins of one's own, and words with two meanings. The numbered cases are model-labelled."""

import pytest

from modtool.errors import ModtoolError
from modtool.game.events.seats import Death
from modtool.game.reader import read_game
from modtool.night.history import follow_on, with_events
from modtool.roles.knowledge import chats_of, flip_of, known_to_holder, title_of
from modtool.roles.problems import role_problems
from modtool.roles.setups import setup_for
from modtool.roles.typed_roles import parse_card
from modtool.roles.wins import win_of
from tests.helpers import game_text, make_game
from tests.night.nights import night_game, play, summary

NINE = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida"]
RIVALS = "Ann cop, Bob seer, Cat vt, Dan miller, Max goon, Ned goon, Wes werewolf-pack goon, Zoe werewolf-pack goon"


def cast(text):
    """Such as "Ann cop, Wes werewolf-pack goon": each name is followed by a role as it is typed in a setup."""
    cards = {part.split()[0]: parse_card(part.split(maxsplit=1)[1]) for part in text.split(",")}
    return [
        {"name": name, "role": card.role, "team": card.team, "modifiers": list(card.modifiers)}
        | ({"target": "Ann"} if card.role == "lyncher" else {})
        for name, card in cards.items()
    ]


NIGHTS = {
    "T1": (RIVALS, "Max: kill Ann; Wes: kill Cat", {}, "Ann dies; Cat dies"),
    "T2": (RIVALS, "Max: kill Wes; Wes: kill Max", {}, "Max dies; Wes dies"),
    "T3": (RIVALS, "Max: kill Ann; Wes: kill Cat; Ned: kill Bob", {}, "Bob dies; Cat dies"),
    "T4": (
        RIVALS,
        "Max: kill Ann; Ned: kill Bob; Wes: kill Cat; Zoe: kill Cat",
        {"team_choice": "unanimous"},
        "Cat dies",
    ),
    "T5": (RIVALS, "Ann: check Wes; Bob: see Wes", {}, "Ann learns not-mafia; Bob learns pack"),
    "T6": (RIVALS, "Ann: check Max; Bob: see Max", {}, "Ann learns mafia; Bob learns not-pack"),
    "T7": (RIVALS, "Ann: check Dan; Bob: see Dan", {}, "Ann learns mafia; Bob learns not-pack"),
    "T8": ("Ann cop, Max goon, Wes werewolf-pack goon", "Ann: check Wes", {}, "Ann learns not-town"),
    "T9": ("Max goon, Oli traitor, Wes werewolf-pack goon", "Wes: kill Oli", {"traitor_shot": "recruits"}, "Oli dies"),
    "T10": ("Ann vig, Max goon, Oli traitor", "Ann: kill Max", {"lone_traitor": "dies"}, "Max dies; Oli dies"),
    "T11": ("Ann vt, Sam 1-shot commuter sk", "Sam: kill Ann", {}, "Ann dies; Sam has 1"),
    "T12": ("Ann JOAT (cop/gunsmith), Max goon", "Ann: gunsmith Max", {}, "Ann learns gun; Ann has 1; Ann has 0"),
    "T13": (
        "Ann doc, Bob vt, Max mafia JOAT (strongman/ninja)",
        "Ann: save Bob; Max: strongman kill Bob",
        {},
        "Bob dies; Max has 0; Max has 1",
    ),
}


@pytest.mark.parametrize(("roles", "actions", "rules", "outcome"), NIGHTS.values(), ids=NIGHTS)
def test_nights(roles, actions, rules, outcome):
    assert summary(play(cast(roles), actions, **rules)) == outcome


def test_a_word_that_fits_two_powers_picks_neither():
    assert not play(cast("Ann JOAT (cop/gunsmith), Max goon"), "Ann: check Max").dawn.actions


def test_each_team_has_draws_of_its_own():
    report = play(cast(RIVALS), "", no_submission="random-kill")
    purposes = [event.purpose for event in report.events if event.type == "draw"]
    assert len(set(purposes)) == len(purposes) == 4


WINS = {
    "W1": ("Ann vt, Max goon, Ned goon, Wes werewolf-pack goon", "", None),
    "W2": ("Ann vt, Max goon, Wes werewolf-pack goon", "Max", "Wes"),
    "W3": ("Ann vt, Bob vt, Max goon, Lea cult-leader", "Max", None),
    "W4": ("Ann vt, Bob vt, Cat cultist, Lea cult-leader", "", "Cat Lea"),
    "W5": ("Ann vt, Bob vt, Max goon, Sam arsonist", "Max", None),
    "W6": ("Ann vt, Max goon, Sam arsonist", "Max Ann", "Sam"),
    "W7": ("Ann vt, Bob vt, Max goon, Joe jester", "Max", "Ann Bob"),
    "W8": ("Ann vt, Bob vt, Max goon, Joe jester", "Joe", None),
    "W9": ("Ann vt, Bob vt, Max goon, Joe jester", "Joe Max", "Ann Bob Joe"),
    "W10": ("Ann vt, Bob vt, Max goon, Sue survivor", "Max", "Ann Bob Sue"),
    "W11": ("Ann vt, Bob vt, Max goon, Sue survivor", "Sue Max", "Ann Bob"),
    "W12": ("Ann vt, Bob vt, Max goon, Lyn lyncher", "Ann Max", "Ann Bob Lyn"),
    "W13": ("Ann vt, Bob vt, Max goon, Lyn lyncher", "Lyn Ann Max", "Ann Bob"),
    "W14": ("Max goon, Wes werewolf-pack goon", "Max Wes", ""),
}


@pytest.mark.parametrize(("roles", "voted_out", "winners"), WINS.values(), ids=WINS)
def test_wins(roles, voted_out, winners):
    game = with_events(make_game(cast(roles)), [Death(player=name, cause="lynch") for name in voted_out.split()])
    win = win_of(game)
    assert (win and " ".join(win.players)) == winners


def test_a_jester_who_is_shot_has_lost():
    deaths = [Death(player="Joe", cause="shot"), Death(player="Max", cause="lynch")]
    assert win_of(with_events(make_game(cast("Ann vt, Max goon, Joe jester")), deaths)).players == ("Ann",)


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Town JOAT (Doctor, Jailor)", "Town Jack-of-All-Trades (Doctor, Jailkeeper)"),
        ("Mafia Two-Shot JOAT (Cop/1 shot Rolecop)", "Mafia Jack-of-All-Trades (2-Shot Cop, Role Cop)"),
        ("JOAT (Mafia)", "Mafia Jack-of-All-Trades"),
        ("3rd Party Serial Killer", "Serial Killer"),
        ("1 Shot Bullet Proof SK", "1-Shot-Bulletproof Serial Killer"),
        ("Town Two-Shot Dayvig", "Town 2-Shot Day Vigilante"),
        ("Mafia Night One Rolecop", "Mafia Night-1 Role Cop"),
        ("Mafia B Goon", "Mafia B Goon"),
        ("Third Party Jester", "Jester"),
    ],
)
def test_spellings(typed, title):
    game = make_game()
    ((card,),) = setup_for(game, f"{typed},").variants
    assert title_of(game, card.seat()) == title


@pytest.mark.parametrize(
    ("typed", "rules", "cards"),
    [
        ("goon, Werewolf Goon", {}, ["mafia/goon", "werewolf-pack/goon"]),
        ("mafia tracker, werewolf", {}, ["mafia/tracker", "werewolf-pack/werewolf"]),
        ("mafia tracker, werewolf", {"preset": "village"}, ["mafia/tracker", "mafia/werewolf"]),
        ("godfather, werewolf", {}, ["mafia/godfather", "mafia/werewolf"]),
        ("detective,", {"detective": "cop"}, ["town/cop"]),
        ("detective,", {"detective": "kill-detective"}, ["town/kill-detective"]),
        ("joat,", {"joat_powers": ["tracker", "doc"]}, ["town/jack-of-all-trades+%28tracker%2C+doctor%29"]),
    ],
)
def test_words_follow_the_rules(typed, rules, cards):
    assert list(setup_for(make_game(rules=rules), typed).codes[0]) == cards


@pytest.mark.parametrize(
    ("typed", "rules", "question"),
    [
        ("detective,", {}, "kill-detective"),
        ("joat,", {"joat_powers": []}, "List its powers"),
        ("JOAT (cop, mason),", {}, '"mason" cannot be a power'),
        ("JOAT (cop, cop),", {}, "twice"),
        ("third party cop,", {}, "how it wins"),
    ],
)
def test_unclear_words_are_asked_about(typed, rules, question):
    with pytest.raises(ModtoolError, match=question):
        setup_for(make_game(rules=rules), typed)


def test_a_game_file_keeps_its_meanings():
    roster = [{"name": "Ann", "role": "detective"}, {"name": "Max", "role": "goon"}, {"name": "Wes", "team": "wolves"}]
    game = make_game(roster, setup="detective, 2 goon")
    assert flip_of(game, game.state["Ann"]).text == "Town Cop"
    assert [chat.members for chat in chats_of(game, game.state["Max"])] == [("Wes",)]
    assert win_of(game).teams == ("mafia",)


def test_named_families_from_the_deal_to_their_pms(modtool):
    chats = ["Red Hand: https://example.org/red", "mafia: https://example.org/mafia"]
    text = game_text(NINE, [], {"chats": chats}) + '[[teams]]\nname = "Red Hand"\nlike = "mafia"\n'
    modtool.write("game.toml", text)
    fixed = ["--fix=Ann=red hand goon", "--fix=Bob=red hand tracker", "--fix=Cat=lyncher"]
    modtool("deal", "--setup", "red hand goon, Red Hand Tracker, 2 mafia goon, lyncher, 4 vt", *fixed)
    pm = modtool("pms", "Ann", "--format", "text").stdout
    assert "Red Hand Goon" in pm and "Team kill" in pm and "example.org/red" in pm and "Your team wins" in pm
    assert [name for name in NINE if name in pm] == ["Ann", "Bob"]
    target = modtool.state[modtool.state["Cat"].target]
    assert target.team == "town" and f"You win if {target.name} is" in modtool("pms", "Cat", "--format", "text").stdout


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ('name = "Owls"', "no way to win"),
        ('name = "Owls"\nlike = "mafai"', "Choose from"),
        ('name = "Wolves"\nlike = "cult"', "means the mafia"),
    ],
)
def test_mistakes_in_a_team(keys, problem):
    ((_, said),) = role_problems(read_game(f"{game_text()}[[teams]]\n{keys}\n", "game.toml"))
    assert problem in str(said)


@pytest.mark.parametrize(("knows", "named"), [("nobody", 0), ("one", 1), ("team", 2)])
def test_what_a_traitor_knows(knows, named):
    game = night_game(cast("Max goon, Ned goon, Oli traitor, Wes werewolf-pack goon"), traitor_knows=knows)
    told = repr(known_to_holder(game, game.state["Oli"]).facts)
    assert sum(name in told for name in ("Max", "Ned")) == named and "Wes" not in told
    assert "Oli" not in repr(known_to_holder(game, game.state["Max"]))


def test_a_lone_traitor_dies_by_day_too():
    game = make_game(cast("Ann vt, Max goon, Oli traitor"), rules={"lone_traitor": "dies"})
    assert [event.player for event in follow_on(game, [Death(player="Max", cause="lynch")])] == ["Oli"]


def test_an_informed_fact_is_in_the_pm_alone(modtool):
    spy = {"name": "Spy", "like": "vanilla-townie", "modifiers": ["informed"], "knows": "There is no doctor."}
    modtool.write("game.toml", game_text(NINE[:5], [], {"open_setup": True}, [spy]))
    modtool("deal", "--setup", "spy, informed cop, goon, 2 vt", "--fix=Ann=spy", "--fix=Bob=cop")
    assert "There is no doctor." in modtool("pms", "Ann").stdout
    assert "other than the town is 1." in modtool("pms", "Bob").stdout
    assert "no doctor" not in modtool("opening").stdout + modtool("record", "death", "Ann").stdout


def test_a_role_of_text_holds_the_night(modtool):
    surgeon = {"name": "Surgeon", "text": "Each night, operate on a player."}
    modtool.write("game.toml", game_text(NINE[:5], [], {"start": "night"}, [surgeon]))
    modtool("deal", "--setup", "Town 2-Shot Surgeon, goon, 3 vt", "--fix=Ann=surgeon")
    modtool("record", "night")
    modtool.write("actions.txt", "Ann: operate on Bob")
    assert "needs your ruling" in modtool("night", "actions.txt", "--commit", status=1).output


def test_wolves_and_mafia_written_by_hand_are_pointed_out(modtool):
    roster = [{"name": "Ann", "role": "vt"}, {"name": "Max", "role": "goon"}, {"name": "Wes", "role": "werewolf"}]
    modtool.write("game.toml", game_text(roster, []))
    assert 'team = "werewolf-pack"' in modtool("pms").stderr


@pytest.mark.parametrize(
    ("typed", "modifiers"),
    [
        ("Mafia 1-Shot Strongman Roleblocker", ("1-shot-strongman",)),
        ("Mafia Two Shot Ninja Tracker", ("2-shot-ninja",)),
        ("Mafia Strongman 1-Shot Roleblocker", ("1-shot", "strongman")),
        ("Mafia 1-Shot Strongman", ("1-shot", "strongman")),
        ("1-Shot Strongman Vigilante", ("1-shot", "strongman")),
    ],
)
def test_a_shot_binds_the_word_after_it(typed, modifiers):
    assert parse_card(typed).modifiers == modifiers


def test_an_undeclared_team_that_can_poison_is_hostile():
    players = [*cast("Ann vt, Bob vt, Cat vt"), {"name": "Wes", "role": "poisoner", "team": "witches"}]
    assert win_of(make_game(players)) is None


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        ("Traitor Roleblocker", "mafia traitor roleblocker"),
        ("Godfather Role Cop", "mafia godfather role-cop"),
        ("1-Shot Strongman", "mafia 1-shot strongman goon"),
        ("Ninja Vigilante", "town ninja vigilante"),
        ("Neutral Survivor", "survivor survivor"),
        ("One-Shot BP Townie", "town 1-shot-bulletproof vanilla-townie"),
        ("JOAT (Track/Roleblock/2x Protect)", "town jack-of-all-trades (tracker, roleblocker, 2-shot doctor)"),
    ],
)
def test_roles_as_hosts_write_them(typed, card):
    assert parse_card(typed).typed == card


@pytest.mark.parametrize("role", ["Paranoid Doctor", "Paranoid Gunsmith", "Insane Doctor", "Naive Tracker"])
def test_a_sanity_that_we_lack_is_refused(modtool, role):
    modtool.game(events=())
    assert "only a cop or a seer" in modtool("deal", "--setup", f"{role}, goon, 3 vt", status=1).stderr


def pirates(modtool, text="Arr.", more=""):
    roster = [{"name": "Ann", "role": "vt"}, {"name": "Bob", "role": "vt"}, {"name": "Pip", "role": "pirate"}]
    role = f'\n[[roles]]\nname = "Pirate"\nteam = "pirates"\ntext = "{text}"\n'
    modtool.write("game.toml", game_text(roster, []) + role + more)
    return modtool("pms", "Pip")


def test_a_team_with_no_way_to_win_is_asked_about_before_its_pms(modtool):
    doubt = 'would not say how the team "pirates" wins'
    assert doubt in pirates(modtool).stderr
    assert doubt not in pirates(modtool, "You win with the gold.").stderr
    assert doubt not in pirates(modtool, more='[[teams]]\nname = "pirates"\nwins = "numbers"\n').stderr


def test_a_team_with_a_plural_name_reads_well(modtool):
    assert "Pirates Pirate" not in pirates(modtool, more='[[teams]]\nname = "pirates"\nwins = "half"\n').stdout
    modtool("record", "day")
    assert "the Pirates team is half of the living" in modtool("record", "death", "Bob").output
