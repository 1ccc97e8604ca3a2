"""Finds the vote-like lines of a post, cuts each into its pieces, and judges its wording. No roster is needed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import starmap
from operator import itemgetter

from modtool.markup import Line, styled_lines
from modtool.settings import Rules
from modtool.votes.english import FILLERS, HEDGES, MOVES, WITHDRAWALS
from modtool.votes.keywords import Form, Keyword, is_set_off, keywords_of, vote_tag_keywords
from modtool.votes.marks import MarkedLine, broken_quote, is_marked
from modtool.votes.net import gist_of, may_catch, may_hold_phrase, phrases
from modtool.votes.spelling import words_of
from modtool.votes.vote_command import REACH, CaughtWords, VoteCommand
from modtool.votes.wording import BROKEN_TAG, Wording, judge

Judged = list[tuple[VoteCommand, Wording]]

_POSTS_REMEMBERED = 40_000
_SEPARATOR = re.compile(r"\s*+([:：;=]|-++(?!\w))?[\s:,.]*+")
_IN_A_HANDLE = re.compile(r"@[\w-]{0,40}$")
_LEADS_ON = re.compile(r"(?i)(?::|\b(?:or|said|wrote|posted)\W*)$")
_SENTENCE_END = re.compile(r".*(?:(?<=.)[.!?;]\s|(?<=.)[.!?;]$|\[b\])", re.IGNORECASE)

_MOVE, _WITHDRAW = (
    "|".join(sorted(form for form in verbs if not form.endswith(("ed", "s")))) for verbs in (MOVES, WITHDRAWALS)
)
_VERB = re.compile(rf"\b(?:(?P<move>{_MOVE})|{_WITHDRAW}|tak(?:e|ing) back) (?:my )?$", re.IGNORECASE)
_NOUN = re.compile(r"(?:change|switch)\b[: ]*", re.IGNORECASE)  # "Vote change: Bob"
_WHITHER = re.compile(r"(?:^|\s)(?:back )?(?:to|onto)\b[: ]*|\s*(?:[-=]{1,3}>|→)\s*", re.IGNORECASE)


def judged_commands(html: str, rules: Rules) -> Judged:
    """What the reader makes of each keyword, and whatever else the net catches, in order."""
    if not may_catch(html, rules):
        return []
    lines = styled_lines(html)
    broken = broken_quote(lines)
    known, in_prose = keywords_of(rules.vote_words, rules.unvote_words), "plain" in rules.vote_marks
    judged: Judged = []
    for number, line in enumerate(lines):
        keywords = list(known.find(line.text))
        has_keyword = any(in_prose or is_set_off(line.text, keyword) for keyword in keywords)
        if not (has_keyword or may_hold_phrase(line, is_whole_post=len(lines) == 1)):
            continue
        marked, above = MarkedLine(line, rules), _spoken(lines, number - 1)
        below = f"{_spoken(lines, number + 1)}\n{_spoken(lines, number + 2)}"[:REACH]
        caught = list(phrases(marked, rules, below, is_whole_post=len(lines) == 1))
        read = []
        for place, command in _on_line(marked, keywords, below, rules):
            if broken and broken.start <= (number, place):
                inside = (number, place) <= broken.end
                command = replace(command, in_broken_quote=inside, after_open_quote=not (inside or broken.is_closed))
            if place == 0 and _LEADS_ON.search(above[-REACH:]):
                command = replace(command, above=above[-REACH:])
            command = with_usual_words(replace(command, line=number))
            read += [(place, command, wording)] if (wording := judge(command, rules)) else []
        judged += _with_phrases(read, caught, rules)
    return judged


def _with_phrases(read: list[tuple[int, VoteCommand, Wording]], caught: list[CaughtWords], rules: Rules) -> Judged:
    """Adds the net's phrases. Each goes with the last command that was read in it, or else stands for itself."""
    places = [place for place, _, _ in read]
    for phrase in caught:
        last, marked = bisect_left(places, phrase.end) - 1, is_marked(phrase.style, rules)
        if last >= 0 and phrase.start <= places[last]:
            read[last] = (places[last], replace(read[last][1], phrase=phrase), read[last][2])
            continue
        form: Form | None = None if marked and rules.bare_name_votes else "other"
        if form == "other" and not gist_of(phrase, rules):
            continue
        alone = VoteCommand("vote", form, phrase.text, phrase.style, marked, typed=phrase.text, phrase=phrase)
        alone = replace(alone, starts_line=phrase.start == 0)
        if wording := judge(alone, rules):
            read.append((phrase.start, alone, wording))
    return [(command, wording) for _, command, wording in sorted(read, key=itemgetter(0))]


@lru_cache(maxsize=2)
def command_reader(rules: Rules) -> Callable[[str], Judged]:
    """`judged_commands` with a memory, since the desk and the host count the same posts again and again."""
    return lru_cache(maxsize=_POSTS_REMEMBERED)(partial(judged_commands, rules=rules))


def commands_in(posts: Sequence[str], rules: Rules) -> list[Judged]:
    """The commands in each post of a thread. Where the forum shows some vote tags, one left as typed is broken."""
    found = list(map(command_reader(rules), posts))
    if not any(command.style.vote_tag for judged in found for command, _ in judged):
        return found

    def rejudged(command: VoteCommand, wording: Wording) -> tuple[VoteCommand, Wording]:
        is_whole_tag = command.form == "typed-tag" and wording == Wording()
        return command, BROKEN_TAG if is_whole_tag else wording

    return [judged and list(starmap(rejudged, judged)) for judged in found]


def vote_lines(html: str, rules: Rules) -> tuple[str, ...]:
    """The text of the post's marked commands."""
    return tuple(command.text for command, wording in command_reader(rules)(html) if wording.verdict == "counted")


def _spoken(lines: list[Line], number: int) -> str:
    runs = lines[number].runs if 0 <= number < len(lines) else ()
    return "".join(run.text for run in runs if run.style.spoken)


def _on_line(line: MarkedLine, found: list[Keyword], below: str, rules: Rules) -> list[tuple[int, VoteCommand]]:
    keywords = _real_keywords(line, found)
    commands: list[tuple[int, VoteCommand]] = []
    floor = 0
    for keyword, following in zip(keywords, [*keywords[1:], None], strict=False):
        ceiling = following.start if following else len(line.text)
        command = _cut(line, keyword, floor, ceiling, rules)
        if not (command.typed or command.rest.strip() or following):
            name, _, further = below.partition("\n")
            command = replace(command, rest=name, rest_is_below=True, below=further)
        elif not following:
            command = replace(command, below=below)
        # "Vote: Unvote" is one command, and so is a keyword typed inside a vote tag.
        is_empty = command.kind == "vote" and not (command.typed or command.rest.strip())
        ends_a_tag = bool(commands) and line.stretch_at(keyword.start)[0] <= commands[-1][0] and not command.typed
        if not (is_empty and following) and not (ends_a_tag and command.kind == "vote" and command.lead[-1:].isalnum()):
            commands.append((keyword.start, command))
        # What follows an unvote is its name, and no lead to the next command.
        floor = ceiling if command.kind == "unvote" and not command.lead.strip() else keyword.end
    return commands


def _real_keywords(line: MarkedLine, found: list[Keyword]) -> list[Keyword]:
    tagged = [keyword for keyword in vote_tag_keywords(line.text) if line.style_at(keyword.start).vote_tag]
    taken = {place for keyword in tagged for place in range(keyword.start, keyword.end)}
    words = [keyword for keyword in found if keyword.end - 1 not in taken and _stands_alone(line.text, keyword)]
    return sorted(tagged + words, key=lambda keyword: keyword.start)


def _stands_alone(text: str, keyword: Keyword) -> bool:
    """Whether the keyword is a word of its own, and not part of "voter", "devoted", "@VoteBot" or "[/vote]"."""
    last, after = text[keyword.end - 1], text[keyword.end : keyword.end + 1]
    has_spaces = last.lower() != last.upper()  # scripts without capitals often run their words together
    runs_on = last.isalnum() and after.isalnum() and has_spaces and not (last.islower() and after.isupper())
    before = text[max(keyword.start - 2, 0) : keyword.start]
    if _IN_A_HANDLE.search(text, max(keyword.start - 41, 0), keyword.start):
        return False
    return not runs_on and before not in ("[/", "[\\") and (keyword.form == "proper" or not before[-1:].isalnum())


def _cut(line: MarkedLine, keyword: Keyword, floor: int, ceiling: int, rules: Rules) -> VoteCommand:
    style = line.style_at(keyword.start)
    start, end = line.stretch_at(keyword.start)
    start, ceiling = max(start, floor, keyword.start - REACH), min(ceiling, keyword.end + REACH)
    lead = _SENTENCE_END.sub("", line.text[start : keyword.start])
    gap = _SEPARATOR.match(line.text, keyword.end, ceiling)
    separator, name_start = (gap[0], gap.end()) if gap else ("", keyword.end)
    name_end = min(max(end, name_start), ceiling)
    typed, rest = line.text[name_start:name_end].strip(), line.spoken(name_end, ceiling)
    before = line.text[max(keyword.start - REACH, 0) : keyword.start]
    command = VoteCommand(
        kind=keyword.kind,
        form=keyword.form,
        text=(line.text[keyword.start - len(lead) : name_end] + ("" if typed else rest)).strip(" ,;"),
        style=style,
        marked=is_marked(style, rules),
        lead=lead,
        before=line.spoken(keyword.start - len(before), keyword.start),
        separator=":" if line.text[keyword.end - 1] == ":" else separator.strip().replace("：", ":"),
        typed=typed,
        rest=rest,
        starts_line=floor > 0 or not any(map(str.isalnum, before)),
        starts_sentence=not before.rstrip()[-1:].isalnum(),
    )
    if keyword.form == "typed-tag" and "tag" in rules.vote_marks:
        return _as_vote_tag(command, line.text[keyword.start + 1 : keyword.end])
    return command


def _as_vote_tag(command: VoteCommand, tag: str) -> VoteCommand:
    """Marks a command by a whole vote tag around it, which a forum with no such tag shows as text."""
    end = re.search(re.escape(f"[/{tag}"), command.typed, re.IGNORECASE)
    if not end:
        return command
    name, after = command.typed[: end.start()].strip(), command.typed[end.end() :]
    text = command.text.removeprefix(command.lead.lstrip(" ,;")).removesuffix(after.rstrip(" ,;"))
    return replace(command, text=text, marked=True, lead="", typed=name, rest=after + command.rest)


def with_usual_words(command: VoteCommand) -> VoteCommand:
    """The command as it would be with the usual words. Other words before it may make it a mere plan."""
    if command.kind != "vote" or command.form != "proper" or not command.marked or "?" in command.typed:
        return command
    verb, noun = _VERB.search(command.lead), _NOUN.match(command.typed)
    if not (verb or (noun and not command.separator)):
        return command
    lead = set(words_of(command.lead[: verb.start()] if verb else command.lead)) - FILLERS - {"im", "am"}
    if not HEDGES.isdisjoint(lead - {"please"}):
        return command
    plain = replace(command, form="plan" if lead else "slip", lead="", separator=":")
    if verb and not verb["move"]:
        return replace(plain, kind="unvote")
    words = command.typed[noun.end() :] if noun and not verb else command.typed
    *whence, name = _WHITHER.split(words, maxsplit=1)
    return replace(plain, typed=name) if whence or (noun and name) else command
