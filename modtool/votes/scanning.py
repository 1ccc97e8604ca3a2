"""Finds the vote-like lines of a post, and cuts each into its pieces."""

import re
from collections.abc import Iterator
from dataclasses import replace

from modtool.markup import Line, styled_lines, styles_in
from modtool.settings import Rules
from modtool.votes.keywords import Keyword, keywords_of, mentions_a_lynch, stands_out, vote_tag_keywords
from modtool.votes.marks import MarkedLine, broken_quote, is_marked
from modtool.votes.paraphrases import lynch_target, plainly
from modtool.votes.pieces import Command

_REACH = 160  # how far from its keyword a command is read
_SEPARATOR = re.compile(r"\s*+([:：;=]|-++(?!\w))?[\s:,.]*+")
_SENTENCE_END = re.compile(r".*(?:[.!?;]\s|[.!?;]$|\[b\])", re.IGNORECASE)


def find_commands(html: str, rules: Rules) -> list[Command]:
    """Whatever has a keyword, and every marked phrase where a bare name votes. `wording.judge` sorts them out."""
    words, in_prose = keywords_of(rules), "plain" in rules.vote_marks

    def marks_anything() -> bool:
        return in_prose or any(style.vote_tag or is_marked(style, rules) for style in styles_in(html))

    if not (rules.bare_name_votes and marks_anything()) and not words.may_be_in(html, marks_anything):
        return []
    lines = styled_lines(html)
    broken = broken_quote(lines)
    commands = []
    for number, line in enumerate(lines):
        keywords = list(words.find(line.text))
        if not (keywords or rules.bare_name_votes or "VOTE:" in line.text or _calls_for_a_lynch(line, rules)):
            continue
        marked = any(run.style.vote_tag or is_marked(run.style, rules) for run in line.runs)
        if not (marked or in_prose or any(stands_out(line.text, keyword) for keyword in keywords)):
            continue
        above, below = _spoken(lines, number - 1), _spoken(lines, number + 1)
        for place, command in _on_line(MarkedLine(line, rules), keywords, below[:_REACH], rules):
            if broken and broken.start <= (number, place):
                inside = (number, place) <= broken.end
                command = replace(command, in_broken_quote=inside, after_open_quote=not (inside or broken.is_closed))
            if place == 0 and above.endswith(":"):
                command = replace(command, above=above[-_REACH:])
            commands.append(plainly(command))
    return commands


def _spoken(lines: list[Line], number: int) -> str:
    runs = lines[number].runs if 0 <= number < len(lines) else ()
    return "".join(run.text for run in runs if run.style.spoken)


def _calls_for_a_lynch(line: Line, rules: Rules) -> bool:
    return mentions_a_lynch(line.text.lower()) and any(
        is_marked(run.style, rules) and lynch_target(run.text.strip()) for run in line.runs
    )


def _on_line(line: MarkedLine, found: list[Keyword], below: str, rules: Rules) -> list[tuple[int, Command]]:
    keywords = _real_keywords(line, found)
    commands: list[tuple[int, Command]] = []
    floor = 0
    for keyword, following in zip(keywords, [*keywords[1:], None], strict=False):
        ceiling = following.start if following else len(line.text)
        command = _cut(line, keyword, floor, ceiling, rules)
        if not (command.typed or command.rest.strip() or following):
            command = replace(command, rest=below)
        # "Vote: Unvote" is one command, and so is a keyword typed inside a vote tag.
        is_empty = command.kind == "vote" and not (command.typed or command.rest.strip())
        ends_a_tag = bool(commands) and line.stretch_at(keyword.start)[0] <= commands[-1][0] and not command.typed
        if not (is_empty and following) and not (ends_a_tag and command.kind == "vote" and command.lead[-1:].isalnum()):
            commands.append((keyword.start, command))
        # What follows an unvote is its name, and no lead to the next command.
        floor = ceiling if command.kind == "unvote" and not command.lead.strip() else keyword.end
    if rules.bare_name_votes or not commands:
        commands += _without_keyword(line, keywords, rules)
    return sorted(commands, key=lambda entry: entry[0])


def _real_keywords(line: MarkedLine, found: list[Keyword]) -> list[Keyword]:
    tagged = [keyword for keyword in vote_tag_keywords(line.text) if line.style_at(keyword.start).vote_tag]
    taken = {place for keyword in tagged for place in range(keyword.start, keyword.end)}
    words = [keyword for keyword in found if keyword.end - 1 not in taken and _stands_alone(line.text, keyword)]
    return sorted(tagged + words, key=lambda keyword: keyword.start)


def _stands_alone(text: str, keyword: Keyword) -> bool:
    """Not "voter", "devoted" or the end tag "[/vote]". A word that ends in the keyword is judged by its start."""
    last, after = text[keyword.end - 1], text[keyword.end : keyword.end + 1]
    has_spaces = last.lower() != last.upper()  # scripts without capitals often run their words together
    runs_on = last.isalnum() and after.isalnum() and has_spaces and not (last.islower() and after.isupper())
    before = text[max(keyword.start - 2, 0) : keyword.start]
    return not runs_on and before not in ("[/", "[\\") and (keyword.form == "proper" or not before[-1:].isalnum())


def _cut(line: MarkedLine, keyword: Keyword, floor: int, ceiling: int, rules: Rules) -> Command:
    style = line.style_at(keyword.start)
    start, end = line.stretch_at(keyword.start)
    start, ceiling = max(start, floor, keyword.start - _REACH), min(ceiling, keyword.end + _REACH)
    lead = _SENTENCE_END.sub("", line.text[start : keyword.start])
    gap = _SEPARATOR.match(line.text, keyword.end, ceiling)
    separator, name_start = (gap[0], gap.end()) if gap else ("", keyword.end)
    name_end = min(max(end, name_start), ceiling)
    typed, rest = line.text[name_start:name_end].strip(), line.spoken(name_end, ceiling)
    before = line.text[max(keyword.start - _REACH, 0) : keyword.start]
    return Command(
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


def _without_keyword(line: MarkedLine, keywords: list[Keyword], rules: Rules) -> Iterator[tuple[int, Command]]:
    with_keyword = {line.stretch_at(keyword.start) for keyword in keywords}
    for start, end in line.stretches():
        style, text = line.style_at(start), line.text[start:end].strip()[:_REACH]
        if not (text and is_marked(style, rules)) or (start, end) in with_keyword:
            continue
        if rules.bare_name_votes:
            yield start, Command("vote", None, text, style, marked=True, typed=text, starts_line=start == 0)
        elif (name := lynch_target(text)) and not line.text[:start].rstrip()[-1:].isalnum():
            yield start, Command("vote", "related", text, style, marked=True, typed=name, starts_line=start == 0)
