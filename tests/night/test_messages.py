"""Private messages as players write them: each is read rightly or asked about. The cases are model-labelled."""

import re
from datetime import timedelta
from pathlib import Path

import pytest

from modtool.app.texts.replies import Acknowledgements
from modtool.variants import mechanics_of
from tests.helpers import START, opened
from tests.night.nights import inbox, night_game, players, resolve

CAST = "Ann doctor, Bob, Cat, Dan, Eve goon, Max mafia multitasking roleblocker, Bus bus-driver, Will, Bartholomew"
ROSTER = [*players(CAST), {"name": "Mr. O'Neil", "role": "cop"}, {"name": "Zoe", "role": "vt"}]
GAME = night_game(ROSTER, before=[{"type": "death", "player": "Zoe"}], deadline=START)
ROLE_PM = "Welcome, Ann. You are a Town Doctor.\n\nEach night you may protect a player.\nSend: protect PLAYER"


def report_on(*texts, sender="Ann", game=GAME, **header):
    return mechanics_of(game).night(game, inbox(game, sender, texts, **header))


def outcome(*texts, **header):
    report = report_on(*texts, **header)
    deeds = [" ".join([deed.verb, *deed.targets]) for deed in report.dawn.actions]
    return "asks" if report.questions else ", ".join(deeds)


@pytest.mark.parametrize(
    "text",
    [
        "Bob",
        "Bob please",
        "/protect Bob",
        "Can I please protect Bob tonight? Thank you so much for hosting!",
        "Hi there, hope you're well. For Night 1 I'd like to protect Bob. Let me know if that's ok!",
        "Hi Mod! I'll protect Bob tonight.\nThanks for running this.",
        "hi mod ill protect bob tonight thanks",
        "Hello,\n\nI would like to protect Bob this night.\n\nBest regards,\nAnn",
        "Dear Mod,\nTonight I choose to heal Bob.\nYours,\n- Ann",
        "[b]Protect: Bob[/b]",
        "N1: protect Bob",
        "Night 1 action: Protect Bob :)",
        "Action: protect\nTarget: Bob",
        "Protect:\nBob",
        "Ann: protect Bob",
        "Ann here. Protecting Bob!",
        "Ann protects Bob",
        "protect @Bob 🙏",
        "Hmm... I think I'll save Bob.",
        "Let's go with Bob tonight",
        "My target is Bob.",
        "My target for tonight: Bob",
        "I'm gonna use my ability on Bob, cheers",
        "I’ll use my protection on Bob",
        "I will be protecting Bob tonight",
        "Sorry for the delay, work was mad. Protect Bob.",
        "Sorry if this is late! protect Bob",
        "What a day! That wagon was a mess. I'll protect Bob.",
        "Protect Bob, he seems really town.",
        "protect Bob because he claimed",
        "Protect Bob (gut feeling)",
        "I think Cat is scum. Protect Bob.",
        "Since Bob claimed, I'll protect Bob.",
        "Protect Bob. Yes, protect Bob.",
        "Protect Cat. Actually no, protect Bob.",
        "protect Cat\n\nEDIT: make that Bob",
        "protect Cat... wait, no. Bob.",
        "[s]protect Cat[/s] protect Bob",
        "Protect Bob, not Cat",
        "Protect Bob. Good luck everyone, see you tomorrow!",
        "Confirmed! And I'll protect Bob.",
        "protect Bob\n\nSent from my iPhone",
        f"[quote=Mod post_id=3 time=1 user_id=2]{ROLE_PM}[/quote]\nprotect Bob",
        'protect Bob\n[quote="Mod"]Whom? [quote="Ann"]protect Cat[/quote][/quote]',
        "> protect Cat\n\nprotect Bob",
        f"Mod wrote: ↑Thu Jan 01, 2026 9:00 am\n{ROLE_PM}\nprotect Bob\nThank you!",
        f"Protect Bob please\n\nQuote from: Mod on January 01, 2026, 09:00:00 AM\n{ROLE_PM}",
        "Ann wrote: Thu Jan 01, 2026 9:00 am\nprotect Cat\n\nprotect Bob instead",
    ],
)
def test_the_action_is_found(text):
    assert outcome(text) == "protect Bob"
    assert outcome("protect Dan", text) == "protect Bob"


@pytest.mark.parametrize(
    "text",
    [
        "actually protect Bob",
        "change my target to Bob",
        "wait no, Bob",
        "Sorry, changed my mind! Bob instead.",
        "Please switch my protect from Cat to Bob",
        "On second thought, protect Bob instead of Cat",
        "Ignore my last PM. Protect Bob.",
        "scratch that - protect Bob",
        "Oops, I meant Bob",
    ],
)
def test_a_change_of_mind(text):
    assert outcome("protect Cat", text) == "protect Bob"


@pytest.mark.parametrize(
    "text",
    [
        "never mind",
        "nvm",
        "Hi again, never mind, sorry!",
        "cancel that please",
        "Please withdraw my action.",
        "actually no action",
        "I won't protect anyone tonight.",
        "I'm not going to use my ability",
        "I think I'll stay home tonight, thanks",
        "[quote]protect Cat[/quote]Scratch that.",
    ],
)
def test_an_action_is_taken_back(text):
    assert outcome("protect Cat", text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "protect the other one",
        "do what we talked about",
        "Don't protect Bob",
        "Whatever you do, do not protect Bob",
        "protect anyone but Bob",
        "protect Bob or Dan",
        "protect Bob and Dan",
        "protect Bob, Dan",
        "protect Bob\nprotect Dan",
        "Protect Bob if he is still alive, otherwise Dan",
        "If Dan flips scum:\nprotect Bob",
        "Protect Bob. Unless Dan claims.",
        "Can I protect Bob?",
        "protect Bob?",
        "Maybe protect Bob",
        "I'm leaning towards Bob",
        "I was going to protect Bob",
        "I protected Bob",
        "Last night: protect Bob",
        "Night 2: protect Bob",
        "Tomorrow I'll protect Bob",
        "Dan told me to do this. Protect Bob.",
        "Protect Bob. Just kidding.",
        "Cancel: protect Bob",
        "Old action: protect Bob",
        "protect Bob's partner",
        "Same as last night",
        "Don't lock this in yet. Protect Bob.",
        "Protect Bob. He is not my pick",
        "Protect Bob. Let me sleep on it.",
        "Protect Bob. Hmm, no.",
        "Protect Bob. Dan needs it more, come to think of it.",
        "Protect Bob. He is a bad idea though.",
        "protect Bob jk",
        "Things I won't do: protect Bob",
        "My top suspect:\nBob",
        "Thanks, Bob",
        "protect Xavier",
        "kill Bob",
        "Bob: no action",
        "mod: kill Bob",
        "protect Bob\nEve: no action",
        "[quote]protect Bob",
        "[quote]protect Bob[/quote]",
        "[quote]protect Bob[/quote] thanks",
        "Ann wrote:\nprotect Cat\nprotect Bob instead\n\nthanks",
        "Eve wrote:\nHi\nprotect Bob\nthanks",
        "thanks for switching me to Bob",
        "Ann",
        "no",
        "",
    ],
)
def test_a_doubt_holds_the_night(text):
    assert outcome(text) == "asks"
    assert outcome("protect Cat", text) == "asks"
    assert outcome("protect Cat", text, "Thanks!") == "asks"
    assert outcome("protect Cat", text, "protect Zoe") == "asks"
    assert outcome("protect Cat", text, "protect Dan") == "protect Dan"


@pytest.mark.parametrize("text", ["Thanks!", "ok, thank you :)", "Got it. Great game so far!\nAnn", "/confirm"])
def test_mere_thanks_change_nothing(text):
    assert outcome("protect Cat", text) == "protect Cat"
    assert "Ann" in report_on(text).silent


def test_never_mind_after_two_orders_could_mean_the_first_again():
    assert outcome("protect Cat", "protect Bob", "never mind") == "asks"
    assert outcome("protect Cat", "protect Bob", "cancel my action") == ""
    assert outcome("protect Bob. Oh wait, never mind.") == ""


@pytest.mark.parametrize(
    ("sender", "texts", "expected"),
    [
        ("Eve", ["We'll kill Dan tonight. I'll carry it out."], "kill Dan"),
        ("Eve", ["Our kill is Dan"], "kill Dan"),
        ("Eve", ["Hey, kill Mr. O'Neil. Thanks!"], "kill Mr. O'Neil"),
        ("Eve", ["I will kill Will"], "kill Will"),
        ("Eve", ["nk bart pls"], "kill Bartholomew"),
        ("Eve", ["kill Dan", "actually no kill tonight"], ""),
        ("Eve", ["kill Dan", "kill Cat too"], "asks"),
        ("Eve", ["Max will kill Dan"], "kill Dan"),
        ("Eve", ["Kill Dan. Max will carry it."], "kill Dan"),
        ("Max", ["Hi!\nKill: Dan\nBlock: Ann\nThanks"], "block Ann, kill Dan"),
        ("Max", ["I'll kill Dan and I'll also block Ann"], "block Ann, kill Dan"),
        ("Max", ["kill Dan, block Ann", "change my kill to Cat"], "block Ann, kill Cat"),
        ("Max", ["kill Dan, block Ann", "never mind"], "asks"),
        ("Max", ["kill Dan, block Ann", "change my target to Cat"], "asks"),
        ("Max", ["kill Dan", "make it the quiet one", "block Ann"], "asks"),
        ("Max", ["kill Dan. Actually, block Ann"], "asks"),
        ("Max", ["kil Dan. Block Ann."], "asks"),
        ("Bus", ["Evening! Swap Bob and Cat, please."], "swap Bob Cat"),
        ("Bus", ["switch Bob with Cat"], "swap Bob Cat"),
        ("Bus", ["swap Bob, Cat, Dan"], "asks"),
        ("Mr. O'Neil", ["I'd like to investigate Eve. She's been too quiet.\n\nMr. O'Neil"], "investigate Eve"),
        ("Bob", ["When does the day start?"], ""),
    ],
)
def test_other_roles(sender, texts, expected):
    assert outcome(*texts, sender=sender) == expected


@pytest.mark.parametrize(
    ("subject", "text", "expected"),
    [
        ("Protect Bob", "Thanks!", "protect Bob"),
        ("Re: Protect Cat", "protect Bob", "protect Bob"),
        ("Lantern Mafia, night 1", "protect Bob", "protect Bob"),
        ("Protect Cat", "protect Bob", "asks"),
        ("Night 2, in advance", "protect Bob", "asks"),
        ("Only if Dan is lynched", "protect Bob", "asks"),
    ],
)
def test_the_subject(subject, text, expected):
    assert outcome(text, subject=subject) == expected


@pytest.mark.parametrize(
    ("hours", "slack", "expected"),
    [(1, 0, ""), (1, 14, "asks"), (15, 14, ""), (-1, 14, "asks"), (-14, 14, "kill Bob")],
)
def test_lateness_is_not_guessed(hours, slack, expected):
    sent = {"time": START + timedelta(hours=hours), "slack": timedelta(hours=slack)}
    assert outcome("kill Bob", sender="Eve", **sent) == expected


def replies(modtool, game, submissions):
    """As the senders would read them."""
    told = Acknowledgements(opened(modtool.game(["Ann"])), mechanics_of(game).night(game, submissions), submissions)
    return [told.text(submission.id) for submission in submissions]


def test_the_reply_tells_nothing_of_others(modtool):
    submissions = inbox(GAME, "Eve", ["kill Dan"]) + inbox(GAME, "Max", ["kill Cat", "hm, the other", "kill Zoe", "ty"])
    first, second, *others = replies(modtool, GAME, submissions)
    assert (first, second) == ("Understood: you kill Dan.", "Understood: you kill Cat.")
    assert [reply[:11] for reply in others] == ["I could not", "Zoe is dead", "I found no "]
    assert all(reply.endswith(". Your last accepted action: you kill Cat.") for reply in others)


def test_the_reply_does_not_tell_of_a_lost_ability(modtool):
    game = night_game("Ann disabled doctor, Bob, Eve goon")
    sent = inbox(game, "Ann", ["protect Bob"])
    assert replies(modtool, game, sent) == ["Your message has been passed on to the moderator."]


def test_replies_can_be_reworded_and_an_older_wording_hides_none(modtool):
    older = '{% if kind == "last-accepted" %}Still: {{ action }}.{% endif %}'
    modtool.write("answer.j2", older)
    sent = inbox(GAME, "Max", ["kill Cat", "kill Zoe"])
    assert replies(modtool, GAME, sent)[1] == "Zoe is dead: please choose another. Still: kill Cat."
    modtool.write("action-answer.j2", "{{ kind }} {{ action }}{{ player }}!")
    assert replies(modtool, GAME, sent) == ["understood kill Cat!", "target-dead Zoe! Still: kill Cat."]


def test_free_text_is_not_cut():
    game = night_game("Ann messenger, Bob, Eve goon")
    assert report_on("Hi!\nmessage Bob: Trust me. Kill Eve, maybe.\nThanks", game=game).dawn.notices[0].about == (
        "Trust me. Kill Eve, maybe."
    )
    assert outcome("message Bob: Trust me.\nHe is town.", game=game) == "asks"


def talk_in(file):
    return (Path(__file__).parent / file).read_text(encoding="utf-8").splitlines()[1:]


def outcome_for_a_vigilante(text):
    game = night_game("Ann vigilante, Bob, Cat, Dan, Eve goon")
    return outcome(re.sub("(?i)protect|investigate", "shoot", text), game=game).replace("kill", "shoot")


def test_a_short_name_alone_may_be_its_senders_own_target():
    game = night_game("Kestrel doctor, Juniper, Wren, Otto goon", self_target="allowed")
    assert resolve(game, "From: Kestrel\nKes").questions


def test_ordinary_talk_leaves_an_order_sure():
    assert [text for text in talk_in("chatty.txt") if outcome_for_a_vigilante(text) != "shoot Cat"] == []


def test_talk_that_is_not_accounted_for_is_asked_about():
    assert [text for text in talk_in("two_minds.txt") if outcome_for_a_vigilante(text) != "asks"] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kill Juniper\n- Kes", "kill Juniper"),
        ("Kes here. Kill Juniper. Cheers, kes", "kill Juniper"),
        ("kill Juniper\nPS loving the flavour", "kill Juniper"),
        ("no action, too tired sorry", ""),
        ("kill Juniper\n- Sul", "asks"),
        ("Just testing the bot.\nkill Wren", "asks"),
        ("Here is what I would have sent.\nkill Wren", "asks"),
    ],
)
def test_a_signature_or_postscript_changes_nothing_and_a_preface_may(text, expected):
    game = night_game("Kestrel goon, Juniper, Wren, Sully, Otto")
    first, _, rest = text.partition("\n")
    pasted = [f"From: Kestrel\n{text}", f"Kestrel\nPosts: 1\nLess than 1 minute ago\nTo: Mod\n{text}"]
    pasted += [f"From: Kestrel\nSubject: {first}\n{rest}"] if rest == "kill Wren" else []
    for report in (resolve(game, one) for one in pasted):
        deeds = [" ".join([deed.verb, *deed.targets]) for deed in report.dawn.actions]
        assert ("asks" if report.questions else ", ".join(deeds)) == expected


def test_an_order_answers_for_an_unclear_pm_that_followed_a_pass():
    game = night_game("Ann vigilante, Bob, Cat, Dan, Eve goon")
    assert outcome("pass", "Dan is town, sorry", "kill Dan", game=game) == "kill Dan"
    assert outcome("pass", "Dan is town, sorry", game=game) == "asks"
