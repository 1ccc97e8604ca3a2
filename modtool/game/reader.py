"""Reads the text of a game file, and finds every mistake in it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

from modtool.errors import FileProblems, ModtoolError, Problem, did_you_mean
from modtool.game.custom_roles import CustomRole, CustomTeam
from modtool.game.events import Event, event_type, event_types
from modtool.game.events.deal import Deal
from modtool.game.events.phases import Night, Phase
from modtool.game.model import FORMAT, Game, Heading, Player
from modtool.game.rule_problems import rule_problems
from modtool.game.state import NOT_PLAYERS, same_name
from modtool.phrasebook import Words, phrase
from modtool.schema import Mistake, Path, build, keys_of, plain_key, read_values
from modtool.settings import Rules, preset_names, rules_for
from modtool.times import zone_named

MAX_PLAYERS = 200
MAX_EVENTS = 3_000
MAX_NAME = 100

T = TypeVar("T")
_LIMITS = {"players": MAX_PLAYERS, "roles": MAX_PLAYERS, "teams": MAX_PLAYERS, "events": MAX_EVENTS}
_THEME_LIMITS = {"characters": MAX_PLAYERS, "stories": 1_000}
_LIMITS |= _THEME_LIMITS
_HEADER = re.compile(r"""\s*(\[\[?)\s*["']?([\w .-]+)["']?\s*\]""")
_KEY = re.compile(r"""\s*["']?([\w -]+)["']?\s*=""")


@lru_cache(maxsize=4)  # a job opens the same text several times, and the host and the desk do so all day
def read_game(text: str, file: str) -> Game:
    game, problems = inspect_game(text, file)
    if problems:
        raise FileProblems(problems)
    return game


def inspect_game(text: str, file: str) -> tuple[Game, list[Problem]]:
    """The game without its faulty parts, and what is wrong with those."""
    document, problems = _parse(text, file)
    reader = _Reader(document, Lines(text))
    game, impossible = _replayed(reader.game(), file)
    game = reader.with_theme(game)
    reader.mistakes += rule_problems(game)
    # Where a broken line was left out, whatever it held would be reported missing.
    mistakes = [mistake for mistake in reader.mistakes if not (problems and mistake.is_missing)]
    found = [Problem(file, reader.lines[mistake.path], mistake.message) for mistake in mistakes]
    return game, problems + found + impossible


def _parse(text: str, file: str) -> tuple[dict[str, Any], list[Problem]]:
    """Parse, setting aside a few broken lines so that the mistakes after them are found too."""
    lines = text.split("\n")
    problems: list[Problem] = []
    for _ in range(10):
        try:
            return tomllib.loads("\n".join(lines)), problems
        except RecursionError:
            raise ModtoolError(f"{file} nests brackets too deeply to be a game file.") from None
        except ValueError as error:
            place = re.search(r"at line (\d+)", str(error))
            number = int(place[1]) if place else len(text.rstrip("\n").split("\n"))
            problems.append(Problem(file, number, _syntax_advice(lines[number - 1], str(error))))
            if not re.match(r"\s*[^\s\[\]\"']", lines[number - 1]):
                break
            lines[number - 1] = ""
    raise FileProblems(problems)


def _syntax_advice(line: str, error: str) -> str:
    if re.search("[“”‘’]", line):
        return 'a word processor has curled the quotes. Use straight ones: "like this".'
    if "\xa0" in line:
        return "there is a non-breaking space, as copying from a web page leaves. Type the line again."
    if "\\" in line:
        return "a backslash between double quotes must be doubled. Write \\\\, or use / in a path."
    if "overwrite" in error or "twice" in error:
        return "this key or table is given twice. Remove one, or add the [[heading]] that is missing above it."
    if line.strip() and "=" not in line and not line.lstrip().startswith(("[", '"')):
        return "this is not of the form key = value. If it is a note, start the line with #."
    cause = error.split(" (at ")[0]
    return f'this cannot be read ({cause}). Text needs double quotes, as in name = "Ann"; a list needs [ ] and commas.'


class Lines:
    """Where each table and key stands in a TOML text, which the parser does not tell."""

    def __init__(self, text: str) -> None:
        self._lines: dict[Path, int] = {}
        table: Path = ()
        seen: Counter[Path] = Counter()
        open_quote = None
        for number, line in enumerate(text.split("\n"), 1):
            line = line.strip()
            if open_quote:
                open_quote = None if open_quote in line else open_quote
            elif header := _HEADER.match(line):
                name = tuple(map(plain_key, header[2].split(".")))
                table = (*name, seen[name]) if header[1] == "[[" else name
                seen[name] += 1
                self._lines.setdefault(name, number)
                self._lines[table] = number
            elif key := _KEY.match(line[:200]):
                self._lines[(*table, plain_key(key[1]))] = number
                open_quote = next((quote for quote in ('"""', "'''") if line.count(quote) == 1), None)

    def __getitem__(self, path: Path) -> int:
        """The line of the path, or of the nearest table around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)


class _Reader:
    def __init__(self, document: dict[str, Any], lines: Lines) -> None:
        self.lines = lines
        self.mistakes: list[Mistake] = []
        self.document: dict[str, Any] = {}
        for typed, value in document.items():
            if self.document.setdefault(plain_key(typed), value) is not value:
                self.wrong(f'"{typed}" is also written in other letter case. Use small letters.', plain_key(typed))

    def wrong(self, message: Words, *path: str | int, is_missing: bool = False) -> None:
        self.mistakes.append(Mistake(path, message, is_missing))

    def game(self) -> Game:
        heading, players, events = self.heading(), list(self.records("players", Player)), list(self.events())
        deals = [event for event in events if isinstance(event, Deal)]
        rules = self.rules(deals[-1] if deals else None)
        events = [_zoned(event, rules) for event in events]
        if self.is_too_small_for_a_night(rules, len(players), events):
            rules = replace(rules, start="day")
        heading["seed"] = heading.get("seed") or next((deal.seed for deal in deals if deal.seed), None)
        roles = tuple(role for _, role in self.records("roles", CustomRole))
        teams = tuple(team for _, team in self.records("teams", CustomTeam))
        roster = tuple(self.roster(players, heading.get("moderators", ())))
        return Game(**heading, rules=rules, players=roster, roles=roles, teams=teams, events=_in_order(events))

    def with_theme(self, game: Game) -> Game:
        if self.document.keys().isdisjoint(_THEME_LIMITS):
            return game
        from modtool.game.theme import Character, Story, by_seat, theme_mistakes  # here, to keep a recount quick

        characters = {index: by_seat(game, one) for index, one in self.records("characters", Character)}
        stories = {index: by_seat(game, one) for index, one in self.records("stories", Story)}
        game = replace(game, characters=tuple(characters.values()), stories=tuple(stories.values()))
        self.mistakes += theme_mistakes(game, list(characters), list(stories))
        return game

    def is_too_small_for_a_night(self, rules: Rules, players: int, events: list[Event]) -> bool:
        """Whether so few players must start by day. The moderator's own `start` holds, as does a recorded night."""
        if not 0 < players < (rules.night_start_from or 0):
            return False
        first = next((event for event in events if isinstance(event, Phase) and event.number), None)
        return not isinstance(first, Night) and "start" not in map(plain_key, self.document.get("rules", ()))

    def heading(self) -> dict[str, Any]:
        tables = ("rules", *_LIMITS)
        given = {key: value for key, value in self.document.items() if key not in tables}
        for key in given.keys() - keys_of(Heading).keys():
            advice = did_you_mean(key, [*keys_of(Heading), *tables]) or " Remove it."
            self.wrong(f'unknown key "{key}".{" Put it under [rules]." if key in keys_of(Rules) else advice}', key)
            del given[key]
        values = read_values(Heading, given, (), self.mistakes)
        if "format" not in given:
            self.wrong(phrase("file.missing-format", format=FORMAT), is_missing=True)
        elif values.get("format", FORMAT) != FORMAT:
            self.wrong(f"this modtool reads format {FORMAT}, not {values['format']}. Upgrade modtool.", "format")
        if "moderators" not in given:
            self.wrong(phrase("file.missing-moderators"), is_missing=True)
        return values

    def rules(self, deal: Deal | None) -> Rules:
        """The rules: the preset, overridden by the setup that was dealt, and both by the [rules] table."""
        table = self.document.get("rules", {})
        if not isinstance(table, dict):
            self.wrong("the settings go under a heading with single brackets: [rules]", "rules")
            table = {}
        values = read_values(Rules, table, ("rules",), self.mistakes)
        preset = plain_key(values.pop("preset", "classic")).replace("_", "-")
        if preset not in preset_names():
            advice = did_you_mean(preset, preset_names()) or f" Choose from {', '.join(preset_names())}."
            self.wrong(f'there is no preset "{preset}".{advice}', "rules", "preset")
            preset = "classic"
        try:
            zone_named(values.get("timezone"))
        except ModtoolError as error:
            self.wrong(error.message, "rules", "timezone")
            del values["timezone"]
        with suppress(ModtoolError):  # the replay reports it, with the deal's line
            values = (deal.rule_values() if deal else {}) | values
        return rules_for(preset, **values)

    def tables(self, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
        tables = self.document.get(name, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            self.wrong(f"each entry needs a heading of its own with double brackets: [[{name}]]", name)
        elif len(tables) > _LIMITS[name]:
            self.wrong(f"there are {len(tables)} {name}; the limit is {_LIMITS[name]}.", name)
        else:
            yield from enumerate(tables)

    def records(self, name: str, kind: type[T]) -> Iterator[tuple[int, T]]:
        for index, table in self.tables(name):
            if record := build(kind, table, (name, index), self.mistakes, line=self.lines[name, index]):
                yield index, record

    def events(self) -> Iterator[Event]:
        for index, table in self.tables("events"):
            path = ("events", index)
            typed = next((str(value) for key, value in table.items() if plain_key(key) == "type"), "")
            rest = {key: value for key, value in table.items() if plain_key(key) != "type"}
            if not typed:
                self.wrong(phrase("file.missing-type", types=sorted(event_types())), *path, "type", is_missing=True)
            elif not (kind := event_type(plain_key(typed).replace("_", "-"))):
                advice = did_you_mean(typed, event_types()) or f" Choose from {', '.join(sorted(event_types()))}."
                self.wrong(f'unknown event "{typed}".{advice}', *path, "type")
            elif event := build(kind, rest, path, self.mistakes, line=self.lines[path]):
                yield event

    def roster(self, players: list[tuple[int, Player]], moderators: tuple[str, ...]) -> Iterator[Player]:
        everyone = [name for _, player in players for name in (player.name, *player.formerly)]
        names = {same_name(player.name): player for _, player in reversed(players)}
        nicknames: dict[str, Player] = {}
        for index, player in players:
            if problem := name_problem(player.name):
                self.wrong(problem, "players", index, "name")
            elif (first := names[same_name(player.name)]) is not player:
                self.wrong(f'"{player.name}" is already a player, on line {first.line}.', "players", index, "name")
                continue
            elif same_name(player.name) in map(same_name, moderators):
                self.wrong(f'"{player.name}" is a moderator, so cannot be a player too.', "players", index, "name")
            for key, other in (("partner", player.partner), ("target", player.target)):
                if other and same_name(other) not in map(same_name, everyone):
                    advice = did_you_mean(other, everyone)
                    self.wrong(f'the {key} "{other}" is not a player.{advice}', "players", index, key)
            for alias in player.aliases:
                owner = names.get(same_name(alias)) or nicknames.setdefault(same_name(alias), player)
                if owner is not player:
                    self.wrong(f'the alias "{alias}" already means {owner.name}.', "players", index, "aliases")
            yield player


def name_problem(name: str) -> str | None:
    if not name or len(name) > MAX_NAME or any(character < " " for character in name):
        return f"a name is one line of 1 to {MAX_NAME} characters."
    if name in NOT_PLAYERS:
        return f'"{name}" stands for a vote that is for no player. Write the player\'s name in small letters.'
    return None


def _zoned(event: Event, rules: Rules) -> Event:
    """Gives the game's zone to each time that was typed without one."""
    bare = {
        field.name: value.replace(tzinfo=rules.zone)
        for field in fields(event)
        if isinstance(value := getattr(event, field.name), datetime) and value.tzinfo is None
    }
    return replace(event, **bare) if bare else event  # type: ignore[arg-type]


def _in_order(events: list[Event]) -> tuple[Event, ...]:
    """The events in the file's order, but with one recorded late moved back before those at later posts."""
    ordered: list[Event] = []
    placed: list[int] = []  # where the events that have a post stand
    for event in events:
        if event.post is None or not event.happens_at_post:
            ordered.append(event)
            continue
        back = len(placed)
        while back and _is_before(event, ordered[placed[back - 1]]):
            back -= 1
        place = placed[back] if back < len(placed) else len(ordered)
        ordered.insert(place, event)
        placed[back:] = [place, *(index + 1 for index in placed[back:])]
    return tuple(ordered)


def _is_before(event: Event, other: Event) -> bool:
    if event.thread != other.thread or event.type in ("day", "night"):
        return False
    if other.by_time and event.time and other.time and event.time < other.time:
        return True
    if (event.post_id or "").isdecimal() and (other.post_id or "").isdecimal():
        return (len(event.post_id or ""), event.post_id) < (len(other.post_id or ""), other.post_id)
    return (event.post or 0) < (other.post or 0)


def _replayed(game: Game, file: str) -> tuple[Game, list[Problem]]:
    """The game without the events that cannot have happened, and why they cannot."""
    with suppress(ModtoolError):
        game.replay()  # the game keeps the states, so a sound one is played only once
        return game, []
    state, possible, problems = game.start, [], []
    for event in game.events:
        try:
            state = event.apply(state)
            possible.append(event)
        except ModtoolError as error:
            problems.append(Problem(file, event.line, error.message, error.fixes))
    return replace(game, events=tuple(possible)), problems
