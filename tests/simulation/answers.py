"""How the moderator answers the host: always with a choice that it offers, and the true one where they know it."""

import re
from datetime import timedelta

from tests.simulation.world import MODERATOR, act, only_if

# Choices that decide nothing about the game.
_ROUTINE = r"^approve|^send\b|^start all the same|^do that now|^make the replacement|^go on"


def questions(world):
    return [text for text in world.received(MODERATOR) if text.is_question]


def is_approval(question):
    return bool(question.choices) and question.choices[0].lower().startswith("approve")


def _untried(world, question):
    """Its choices, less those taken. One counts as not taken if the host's next word was to send it again."""
    taken = [
        number
        for answered, number, time in world.answered
        if answered is question and not any(one.asks_for_it_again for one in world.received(MODERATOR, time)[:1])
    ]
    return [number for number in range(1, len(question.choices) + 1) if number not in taken]


@act
def answer(world, route="pm", again=False):
    """The oldest question that has no answer. `again` tries another choice at the latest, after one did not work."""
    unanswered = [one for one in questions(world) if len(_untried(world, one)) == len(one.choices) > 0]
    unanswered = [one for one in unanswered if one not in world.replied_to]
    only_if(asked := questions(world)[-1:] if again else unanswered)
    only_if(numbers := _untried(world, question := asked[0]))
    if not again and (ruling := _true_ruling(world, question)):
        world.replied_to.append(question)
        world.pm(MODERATOR, ruling, f"Re: {question.subject}")
        return
    number = 2 if question.previews_an_undo else _choice(world, question, numbers)
    world.answered.append((question, number, world.clock.now() + timedelta(seconds=1)))
    world.taken_back = set()
    world.say(f"{MODERATOR} chooses: {question.choices[number - 1]}")
    if route == "desk" and questions(world)[-1:] == asked:
        page = world.computer.desk("host").with_secrets()
        if page.submit(do="answer", choice=str(number)) is not page:
            return
    world.pm(MODERATOR, str(number), f"Re: {question.subject}")


def _true_ruling(world, question):
    """The order for a vote that the question does not offer to count, since it would decide nothing now."""
    day = world.phases.get(world.ledger.phase)
    if not (question.post_to_rule_on and day and day.kind == "day" and question is questions(world)[-1]):
        return None
    true = _about_a_post(world, question, day)
    if any(re.search(pattern, label, re.I) for pattern in true for label in question.choices):
        return None
    targets = [deed.target for deed in _cast_in(world, question, day) if deed.time <= day.deadline]
    if len(targets) != 1 or targets[0] not in world.ledger.living:
        return None
    return f"ruling {question.post_to_rule_on} vote {world.ledger.seats[targets[0]].holder}"


def ask_for_room(world):
    """The moderator has a word with each player whom the host has said that it cannot reach."""
    for person in sorted(world.full_boxes):
        names = {person, world.name(person)}
        if any(
            text.reports_failure and any(name in text.words for name in names) for text in world.received(MODERATOR)
        ):
            world.forum.fill_box(world.name(person), False)
            world.full_boxes.remove(person)
            world.room_made[person] = world.clock.now()
            world.say(f"{MODERATOR} has a word with {person}, who can take PMs again")


def _choice(world, question, numbers):
    def labelled(*patterns):
        labels = {number: question.choices[number - 1] for number in numbers}
        return next((number for one in patterns for number in numbers if re.search(one, labels[number], re.I)), None)

    if labelled("try again"):
        ask_for_room(world)
        is_unsure = re.search(r"(?i)cannot tell|may have arrived|not known", question.words)
        return (is_unsure and not world.network.lost_a_text and labelled("arrived")) or labelled("try again")
    is_entry_left = any(one.asks_for_an_action_again for one in world.received(MODERATOR, question.time))
    if is_entry_left and labelled("^go on") and (night := world.running("night")):
        night.is_ruled = True  # they go on without sending it again
    if routine := [number for number in numbers if re.search(_ROUTINE, question.choices[number - 1], re.I)]:
        return routine[len(world.texts) % len(routine)]
    if phase := world.phases.get(world.ledger.phase):
        if true := labelled(*(_about_a_post if phase.kind == "day" else _about_actions)(world, question, phase)):
            return true
        phase.is_ruled = True
    return numbers[len(world.answered) % len(numbers)]


def _names(world, seat):
    """A pattern for whatever its holders have been called."""
    return "|".join(name for name, person in world.names.items() if person in world.ledger.seats[seat].holders)


def _linked_posts(world, question):
    linked = {int(number) for number in re.findall(r"[?&]p(?:id)?=(\d+)", question.source)}
    return [post for post in world.forum.posts(world.thread) if {post.id} == linked]


def _cast_in(world, question, day):
    return [deed for deed in day.deeds if deed.post in _linked_posts(world, question)]


def _about_a_post(world, question, day):
    """Patterns for the true ruling, best first, if the question is about one post."""
    posts, cast = _linked_posts(world, question), _cast_in(world, question, day)
    meant = [deed for deed in cast if deed.time <= day.deadline]
    if not posts:
        return []
    if not meant:
        return ["^it was late", "^ignore it"]
    is_as_it_stands = meant == cast and not any(map(day.is_edited_late, cast))
    patterns = ["^it was in time", "as it is now"] * is_as_it_stands
    if len(meant) == 1:  # a ruling could leave out a hammer that an earlier vote in the post had made
        vote = (
            "as an unvote$" if meant[0].target is None else rf"^count it for\b.*\b({_names(world, meant[0].target)})$"
        )
        patterns.append(vote)
    return patterns


def _about_actions(world, question, night):
    """The same, for a question on which of two actions came last, or on whether one was in time."""

    def quoted(words):
        """When that action was made. None unless just one fits."""
        found = re.search(r'(\w+)\'s "(.*?)"', words)
        theirs = [deed for deed in night.deeds if found and re.fullmatch(_names(world, deed.seat), found[1])]
        fitting = [
            deed.time
            for deed in theirs
            if re.search("no action" if deed.target is None else _names(world, deed.target), found[2])
        ]
        return fitting[0] if len(fitting) == 1 else None

    times = {label: quoted(label) for label in question.choices if "came last" in label}
    if times and all(times.values()):
        return [re.escape(max(times, key=times.get))]
    if all(deed.time <= night.deadline for deed in night.deeds):
        return ["^(it was|they were all) in time"]
    time = quoted(question.words)
    return [] if time is None else ["^it was in time" if time <= night.deadline else "^it was late"]
