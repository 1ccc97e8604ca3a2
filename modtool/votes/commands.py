"""Finds the vote-like lines of a post, cuts each into its pieces, and judges its wording. No roster is needed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

from modtool.markup import Line, styled_lines, styles_in
from modtool.settings import Rules
from modtool.votes.keywords import Keyword, keywords_of, stands_out, vote_tag_keywords
from modtool.votes.marks import MarkedLine, broken_quote, is_marked
from modtool.votes.other_words import in_other_words, is_signed, may_hold_marked, may_hold_signed
from modtool.votes.paraphrases import lynch_target, with_usual_words
from modtool.votes.vote_command import VoteCommand
from modtool.votes.wording import Wording, judge

Judged = list[tuple[VoteCommand, Wording]]

_POSTS_REMEMBERED = 10_000
_REACH = 160  # how far from its keyword a command is read
_SEPARATOR = re.compile(r"\s*+([:：;=]|-++(?!\w))?[\s:,.]*+")
_TYPED_END_TAG = re.compile(r"\[/(?:v|vote|uv|unv|unvote)\]", re.IGNORECASE)
_BEFORE_A_VERB = re.compile(r"[\s:]*(?:to )?", re.IGNORECASE)
_SENTENCE_END = re.compile(r".*(?:[.!?;]\s|[.!?;]$|\[b\])", re.IGNORECASE)


def judged_commands(html: str, rules: Rules) -> Judged:
    judged = ((command, judge(command, rules)) for command in _find_commands(html, rules))
    return [(command, wording) for command, wording in judged if wording]


@lru_cache(maxsize=2)
def command_reader(rules: Rules) -> Callable[[str], Judged]:
    """`judged_commands` with a memory, since the desk and the host count the same posts again and again."""
    return lru_cache(maxsize=_POSTS_REMEMBERED)(partial(judged_commands, rules=rules))


def vote_lines(html: str, rules: Rules) -> tuple[str, ...]:
    """The text of the post's marked commands."""
    return tuple(command.text for command, wording in command_reader(rules)(html) if wording.verdict == "counted")


def _find_commands(html: str, rules: Rules) -> list[VoteCommand]:
    """Whatever has a keyword, and every marked phrase where a bare name votes. `wording.judge` sorts them out."""
    words, in_prose = keywords_of(rules), "plain" in rules.vote_marks

    def marks_anything() -> bool:
        return in_prose or any(style.vote_tag or is_marked(style, rules) for style in styles_in(html))

    needs_no_keyword = may_hold_signed(html) or ((rules.bare_name_votes or may_hold_marked(html)) and marks_anything())
    if not (needs_no_keyword or words.may_be_in(html, marks_anything)):
        return []
    lines = styled_lines(html)
    broken = broken_quote(lines)
    commands = []
    for number, line in enumerate(lines):
        keywords = list(words.find(line.text))
        marked = any(run.style.vote_tag or is_marked(run.style, rules) for run in line.runs)
        signed = is_signed(line.text)
        if not (marked or signed or any(in_prose or stands_out(line.text, keyword) for keyword in keywords)):
            continue
        above, below = _spoken(lines, number - 1), _spoken(lines, number + 1)
        for place, command in _on_line(MarkedLine(line, rules), keywords, below[:_REACH], rules):
            if broken and broken.start <= (number, place):
                inside = (number, place) <= broken.end
                command = replace(command, in_broken_quote=inside, after_open_quote=not (inside or broken.is_closed))
            if place == 0 and above.endswith(":"):
                command = replace(command, above=above[-_REACH:])
            commands.append(with_usual_words(command))
    return commands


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
            command = replace(command, rest=below, rest_is_below=True)
        # "Vote: Unvote" is one command, and so is a keyword typed inside a vote tag.
        is_empty = command.kind == "vote" and not (command.typed or command.rest.strip())
        ends_a_tag = bool(commands) and line.stretch_at(keyword.start)[0] <= commands[-1][0] and not command.typed
        if not (is_empty and following) and not (ends_a_tag and command.kind == "vote" and command.lead[-1:].isalnum()):
            commands.append((keyword.start, command))
        # What follows an unvote is its name, and no lead to the next command.
        floor = ceiling if command.kind == "unvote" and not command.lead.strip() else keyword.end
    commands += _without_keyword(line, keywords, below, rules)
    return sorted(commands, key=lambda entry: entry[0])


def _real_keywords(line: MarkedLine, found: list[Keyword]) -> list[Keyword]:
    tagged = [keyword for keyword in vote_tag_keywords(line.text) if line.style_at(keyword.start).vote_tag]
    taken = {place for keyword in tagged for place in range(keyword.start, keyword.end)}
    words = [keyword for keyword in found if keyword.end - 1 not in taken and _stands_alone(line.text, keyword)]
    ordered = sorted(tagged + words, key=lambda keyword: keyword.start)
    return ordered[:1] + [second for first, second in pairwise(ordered) if not _is_its_verb(line.text, first, second)]


def _is_its_verb(text: str, first: Keyword, second: Keyword) -> bool:
    """As "Lynch:" is in "Vote Lynch: Bob"."""
    is_verb = first.kind == "vote" and second.form == "related" and text[second.end - 1] == ":"
    return is_verb and bool(_BEFORE_A_VERB.fullmatch(text, first.end, second.start))


def _stands_alone(text: str, keyword: Keyword) -> bool:
    """Not "voter", "devoted" or the end tag "[/vote]". A word that ends in the keyword is judged by its start."""
    last, after = text[keyword.end - 1], text[keyword.end : keyword.end + 1]
    has_spaces = last.lower() != last.upper()  # scripts without capitals often run their words together
    runs_on = last.isalnum() and after.isalnum() and has_spaces and not (last.islower() and after.isupper())
    before = text[max(keyword.start - 2, 0) : keyword.start]
    return not runs_on and before not in ("[/", "[\\") and (keyword.form == "proper" or not before[-1:].isalnum())


def _cut(line: MarkedLine, keyword: Keyword, floor: int, ceiling: int, rules: Rules) -> VoteCommand:
    style = line.style_at(keyword.start)
    start, end = line.stretch_at(keyword.start)
    start, ceiling = max(start, floor, keyword.start - _REACH), min(ceiling, keyword.end + _REACH)
    lead = _SENTENCE_END.sub("", line.text[start : keyword.start])
    gap = _SEPARATOR.match(line.text, keyword.end, ceiling)
    separator, name_start = (gap[0], gap.end()) if gap else ("", keyword.end)
    name_end = min(max(end, name_start), ceiling)
    typed, rest = line.text[name_start:name_end].strip(), line.spoken(name_end, ceiling)
    before = line.text[max(keyword.start - _REACH, 0) : keyword.start]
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
    return _as_vote_tag(command) if keyword.form == "typed-tag" and "tag" in rules.vote_marks else command


def _as_vote_tag(command: VoteCommand) -> VoteCommand:
    """A forum with no vote tag shows it as text. If it is whole, it marks what it holds all the same."""
    end = _TYPED_END_TAG.search(command.typed)
    if not end:
        return command
    name, after = command.typed[: end.start()].strip(), command.typed[end.end() :]
    text = command.text.removeprefix(command.lead.lstrip(" ,;")).removesuffix(after.rstrip(" ,;"))
    return replace(command, text=text, marked=True, lead="", typed=name, rest=after + command.rest)


def _without_keyword(
    line: MarkedLine, keywords: list[Keyword], below: str, rules: Rules
) -> Iterator[tuple[int, VoteCommand]]:
    with_keyword = {line.stretch_at(keyword.start) for keyword in keywords}
    for start, end in line.stretches():
        style, text = line.style_at(start), line.text[start:end].strip()[:_REACH]
        marked, before = is_marked(style, rules), line.text[max(start - _REACH, 0) : start]
        if not (text and (marked or start == 0)) or (start, end) in with_keyword:
            continue
        if marked and rules.bare_name_votes:
            yield start, VoteCommand("vote", None, text, style, marked=True, typed=text, starts_line=start == 0)
        elif marked and not keywords and (name := lynch_target(text)) and not before.rstrip()[-1:].isalnum():
            yield start, VoteCommand("vote", "related", text, style, marked=True, typed=name, starts_line=start == 0)
        elif style.spoken:
            if text.endswith(":"):  # the name may lie outside the mark
                text = line.spoken(start, start + _REACH).strip()
            ends_post = not below and end == len(line.text)
            if command := in_other_words(text, style, marked=marked, before=before, ends_post=ends_post):
                yield start, command
