"""How the moderator answers the host: always with a choice that it offers, and the true one where they know it."""

import re

from tests.simulation.world import MODERATOR, act, only_if

# Questions with one plain answer, which decides nothing about the game.
_ROUTINE = r"approve|^send\b|start all the same|carry on|go on"


def questions(world):
    return [text for text in world.received(MODERATOR) if text.is_question]


def is_approval(question):
    return bool(question.choices) and question.choices[0].lower().startswith("approve")


def untried(world):
    """The numbers of the latest question's choices that the moderator has not yet taken."""
    latest = questions(world)[-1:]
    taken = [number for question, number in world.answered if [question] == latest]
    return [number for one in latest for number in range(1, len(one.choices) + 1) if number not in taken]


def is_waiting(world):
    return bool(untried(world)) and not any(question is questions(world)[-1] for question, _ in world.answered)


@act
def answer(world, route="pm", again=False):
    """The latest question. `again` tries another choice, after one that did not work."""
    only_if(untried(world) if again else is_waiting(world))
    question = questions(world)[-1]
    number = _choice(world, question, untried(world))
    world.answered.append((question, number))
    world.taken_back = set()
    world.say(f"{MODERATOR} chooses: {question.choices[number - 1]}")
    if route == "desk":
        page = world.computer.desk("host").with_secrets()
        if page.submit(do="answer", choice=str(number)) is not page:
            return
    world.pm(MODERATOR, str(number), f"Re: {question.subject}")


def _choice(world, question, numbers):
    def labelled(pattern):
        return next((number for number in numbers if re.search(pattern, question.choices[number - 1], re.I)), None)

    if labelled("try again"):
        for account in world.accounts.values():
            account.takes_pms = True
        is_unsure = re.search(r"(?i)cannot tell|may have arrived|not known", question.words)
        return (is_unsure and not world.network.lost_a_text and labelled("arrived")) or labelled("try again")
    phase = world.phases.get(world.ledger.phase)
    if known := labelled(_ROUTINE) or (phase and labelled(_truth(world, question, phase))):
        return known
    if phase:
        phase.is_ruled = True
    return numbers[len(world.answered) % len(numbers)]


def _truth(world, question, phase):
    """A pattern for the true ruling on the one post that the question is about. It matches nothing if there is none."""
    posts = world.forum.posts(world.thread)
    about = {int(number) for number in re.findall(r"(?i)\bpost (\d+)", question.words)}
    if phase.kind != "day" or len(about) != 1 or max(about) > len(posts):
        return "$^"
    post = posts[max(about) - 1]
    if post.author not in question.words:
        return "$^"
    meant = [deed for deed in phase.deeds if deed.post is post and deed.time <= phase.deadline]
    if len(meant) > 1 or any(deed.readings and len(deed.readings) > 1 for deed in meant):
        return "$^"
    if not meant:
        return r"^ignore"
    if meant[0].target is None:
        return r"^count it as an unvote$"
    names = [name for name, person in world.names.items() if person == world.ledger.seats[meant[0].target].holder]
    return rf"^count it for\b.*\b({'|'.join(names)})$"
