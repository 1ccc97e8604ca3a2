"""However an order is dressed, it is read the same or asked about. Words with no verb aim at nobody."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.day.private_ballots import count_ballots
from modtool.submissions.lines import read_submissions
from modtool.variants import mechanics_of
from tests.helpers import IS_THOROUGH, START, make_game
from tests.night.nights import inbox, night_game
from tests.variants.test_variant_messages import ONE_NIGHT, ROULETTE

NIGHT = night_game("Ann vigilante, Bob doctor, Cat bus-driver, Dan, Eve goon, Bartholomew", self_target="allowed")
BALLOT = make_game(["Ann", "Bob", "Cat", "Dan", "Eve", "Bartholomew"], rules={"preset": "village"})
GAMES = {"night": NIGHT, "one night": ONE_NIGHT, "roulette": ROULETTE, "ballot": BALLOT}
# The game, the sender, the order that it replaces, its verb and the rest.
ORDERS = [
    ("night", "Ann", "shoot Bob", "shoot", "Dan"),
    ("night", "Ann", "shoot Bob", "holster", ""),
    ("night", "Bob", "protect Ann", "protect", "Bartholomew"),
    ("night", "Bob", "protect Ann", "protect", "nobody"),
    ("night", "Cat", "swap Ann and Bob", "swap", "Dan and Ann"),
    ("night", "Eve", "kill Bob", "take out", "Dan"),
    ("night", "Eve", "kill Bob", "no kill", ""),
    ("one night", "Ann", "view Bob", "view", "center 1 and 3"),
    ("one night", "Ann", "view Bob", "view", "Dan"),
    ("one night", "Bob", "rob Ann", "rob", "Dan"),
    ("roulette", "Cat", "fire", "bow out", ""),
    ("roulette", "Ann", "load Fay and Gus", "load", "Dan and Hal"),
    ("ballot", "Ann", "vote Bob", "vote", "Bartholomew"),
    ("ballot", "Ann", "vote Bob", "unvote", ""),
]
SIGNS = ["", "##", "## ", "/", "!", "! ", "\\", "+", "#", "//", "@Bot ", "@ModBot: ", "@Mod ", "@Bot ##"]
TAGS = ["{}", "[b]{}[/b]", "**{}**", "[color=red][B]{}[/B][/color]", "<b>{}</b>", "[code]{}[/code]"]
SHAPES = ["{0} {1}", "{0}: {1}", "{0}\u00a0  {1}", "{0} {1}."]
ODD_SHAPES = ["{0}{1}", "{0}\n{1}", "{0}:{1}", "{0} - {1}", "[{0}]{1}[/{0}]", "[{0}={1}]", "[{0} {1}", "{0} [{1}]"]
CASES = [str, str.upper, str.lower, str.title]
# None of these is a verb, a pass, or a word that takes something back.
TALK = (
    "I I'm I'll we are is sorry hi hello thanks bye ok well so and or but oops wait yes not maybe if the a my to for "
    "with on poor dear good night luck tonight lol too again holiday away think love mod here it's this was :) ..."
)
GAPS = [" ", " ", " ", ", ", ". ", ": ", "\n", " / ", " - "]
COURTESY = {"hi", "hello", "dear", "mod", "tonight", ":)", "..."}
HEDGES = ["if", "unless", "kidding", "wrong"]
HARMLESS = ["Busy week", "Thanks for the reminder", "That wagon was a mess", "He seems scummy", "Sorry for the delay"]

many = settings(max_examples=2_000 if IS_THOROUGH else 80)
pick = st.sampled_from


def reading(kind, sender, texts, typed=False):
    """What stands for the sender, or "asks"."""
    game = GAMES[kind]
    lines = "\n".join(f"{sender}: {' '.join(text.splitlines())}" for text in texts)
    sent = read_submissions(lines, "actions.txt", game, START) if typed else inbox(game, sender, texts)
    if game is BALLOT:
        count = count_ballots(game, sent, START)
        return [wagon.target for wagon in count.wagons] if count.settled else "asks"
    report = mechanics_of(game).night(game, sent)
    if any(question.code == "night.unclear" for question in report.questions):
        return "asks"
    return [verdict.understood for verdict in report.verdicts if verdict.status == "counted"][-1:]


def joined(words, gaps):
    return "".join(word + gap for word, gap in zip(words, gaps, strict=False)).rstrip("".join(GAPS))


talk = st.lists(pick(TALK.split()), max_size=3)
unknown = pick(["idea", "plan", "scrub", "said", "old", "zzyzx", *HEDGES])
gaps = st.lists(pick(GAPS), min_size=8, max_size=8)


@many
@given(pick(ORDERS), pick(SIGNS), pick(TAGS), pick(SHAPES), pick(CASES), st.booleans())
def test_a_sign_tag_or_case_changes_nothing(order, sign, tag, shape, case, typed):
    game, sender, earlier, verb, rest = order
    plain = reading(game, sender, [earlier, f"{verb} {rest}"])
    assert plain not in ("asks", reading(game, sender, [earlier]))
    assert reading(game, sender, [earlier, tag.format(sign + case(shape.format(verb, rest)))], typed) == plain


@many
@given(pick(ORDERS), pick(SIGNS), pick(SHAPES + ODD_SHAPES), talk, talk, gaps, st.booleans())
def test_other_words_give_the_same_reading_or_a_doubt(order, sign, shape, before, after, gaps, typed):
    game, sender, earlier, verb, rest = order
    text = joined([*before, sign + shape.format(verb, rest), *after], gaps)
    if typed and (before or shape.startswith("[")) and sign in ("#", "//"):
        return  # within a line of a file, that begins a comment
    plain = reading(game, sender, [earlier, f"{verb} {rest}"])
    assert reading(game, sender, [earlier, text], typed) in (plain, "asks")


@many
@given(pick([order for order in ORDERS if order[0] != "roulette"]), talk, gaps, st.booleans(), st.booleans())
def test_a_second_name_is_never_the_target(order, between, gaps, comes_first, typed):
    game, sender, earlier, verb, rest = order
    words = [f"{verb} {rest}", *between, "Bob" if sender == "Eve" else "Eve"]
    text = joined(words[::-1] if comes_first else words, gaps)
    plain = reading(game, sender, [earlier, f"{verb} {rest}"])
    assert reading(game, sender, [earlier, text], typed) in (plain, "asks")


@many
@given(pick(ORDERS), talk.filter(lambda words: {*words} - COURTESY), talk, gaps, st.booleans(), st.booleans())
def test_a_name_with_talk_before_it_and_no_verb_is_no_order(order, before, after, gaps, is_own, is_first):
    game, sender, earlier, _, _ = order
    sent = [] if is_first else [earlier]
    text = joined([*before, sender if is_own else "Dan", *after], gaps)
    assert reading(game, sender, [*sent, text]) in (reading(game, sender, sent), "asks")


@many
@given(pick(ORDERS), pick(HARMLESS), st.integers(0, 5), unknown, pick([", ", ". ", "\n"]), st.booleans())
def test_an_unknown_word_in_the_talk_is_a_doubt(order, remark, place, word, gap, comes_first):
    game, sender, earlier, verb, rest = order
    words, plain = remark.split(), f"{verb} {rest}"

    def read(said):
        return reading(game, sender, [earlier, gap.join([said, plain] if comes_first else [plain, said])])

    assert read(remark) == reading(game, sender, [earlier, plain])
    # Where its subject is plain, an opinion or an earlier sentence may hold an unknown word that is no hedge.
    may_pass = place and word not in HEDGES and (remark.startswith("He") or (comes_first and gap != ", "))
    if not may_pass:
        assert read(" ".join([*words[:place], word, *words[place:]])) == "asks"


@pytest.mark.parametrize(("game", "sender", "earlier"), [order[:3] for order in ORDERS[::2]])
def test_chat_holds_nothing_up(game, sender, earlier):
    stands = reading(game, sender, [earlier])
    for text in ("I'll be on holiday", "Hi Mod! When does the day start?", f"I'm {sender}", "My internet is down :("):
        assert reading(game, sender, [earlier, text]) == stands
        assert reading(game, sender, [f"{earlier}\n{text}"]) == stands
    for text in ("I'm away, so do whatever", "Not tonight, I'm busy", "I'm sick of Dan", "I'll be away. Surprise me."):
        assert reading(game, sender, [earlier, text]) == "asks"


@pytest.mark.parametrize("words", ["pass", "Holster", "I'm holstering", "I'll stay home tonight", "no-action"])
@pytest.mark.parametrize(("game", "sender", "earlier"), [ORDERS[n][:3] for n in (0, 9, 11, 12)])
def test_a_pass_is_the_same_in_every_game(game, sender, earlier, words):
    assert reading(game, sender, [earlier, words]) == ([] if game == "ballot" else ["take no action"])


def test_whoever_has_no_choice_cannot_hold_one_night():
    assert reading("one night", "Dan", ["the quiet one"]) == []
