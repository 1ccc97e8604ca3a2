"""modtool activity"""

import unicodedata
from collections.abc import Iterator, Sequence
from datetime import timedelta

import click

from modtool.activity.absences import find_notices, is_recorded
from modtool.activity.breaches import breaches, short_of_posts
from modtool.activity.chronicle import Chronicle
from modtool.activity.prods import Presence, presences, who_may_replace
from modtool.cli.chronicles import Loaded, Wanted, load_what_there_is
from modtool.cli.common import command_line, note, paste, warn
from modtool.cli.counting import Source, source_options
from modtool.cli.doubts import heading
from modtool.cli.remarks import counted, overdue, quoted, section, verdict
from modtool.render.count import count_view
from modtool.render.prod import render_prod
from modtool.times import show_duration, show_time

MAX_BREACHES_SHOWN = 30

_SUBSTITUTES = {
    "anyone": "Anyone may replace in.",
    "no-spectator": "By now, no spectator may replace in.",
    "nobody": "By now, the rules allow no replacement. A modkill is for you to judge.",
}


@click.command()
@click.option("--until", type=click.IntRange(0), metavar="POST", help="As it stood just after that post.")
@click.option("--all", "everything", is_flag=True, help=f"List every breach, not the latest {MAX_BREACHES_SHOWN}.")
@click.option("--refresh", is_flag=True, help="Read the whole thread again, to find edited and deleted posts.")
@source_options(corrections=True)
def activity(source: Source, until: int | None, everything: bool, refresh: bool) -> None:
    """Show who posts, who is due a prod, and breaches of the rules.

    Silence is counted by day only: nights, pauses and recorded absences are left out. A breach is listed for you
    to judge, and changes nothing.

    \b
    Examples:
      modtool activity
      modtool activity "https://forum.example/viewtopic.php?t=4"
    """
    loaded = load_what_there_is(source, Wanted(until=until, refresh=refresh))
    chronicle = loaded.chronicle
    loaded.require_thread()
    players = presences(chronicle)
    parts = [
        _table(chronicle, players),
        section("Due", _due(loaded, players)),
        section("Absences that are not recorded", _notices(loaded, players)),
        section("Enough votes to claim a role", _claims(chronicle)),
        section(f"Under the minimum of {chronicle.game.rules.min_posts} posts", _short(chronicle)),
        _breaches(chronicle, everything),
    ]
    paste("\n\n".join("\n".join(part) for part in parts if part))
    loaded.tell_assumptions()
    tell_limits_of_times(loaded, players)
    if loaded.inferred and any(player.needs_moderator for player in players):
        note(f"To record prods and absences, first save the game: {loaded.command('new')}")


def tell_limits_of_times(loaded: Loaded, players: Sequence[Presence]) -> None:
    chronicle = loaded.chronicle
    thread = chronicle.threads[-1]
    if untimed := [player.seat.name for player in players if player.silence is None]:
        warn(f"some posts have no time, so it is not known how long these have been silent: {', '.join(untimed)}.")
    if not any(player.needs_moderator for player in players):
        return
    if thread.time_advice:
        warn(f"times may be hours off, so check before you prod. {thread.time_advice}")
    last = thread.posts[-1] if thread.posts else None
    if not thread.read_at and last and last.time and chronicle.now - last.time > timedelta(days=1):
        age = show_duration(chronicle.now - last.time)
        warn(f"the saved thread ends {age} ago, at post {last.number}. Be sure that it is complete before you prod.")


def _table(chronicle: Chronicle, players: Sequence[Presence]) -> list[str]:
    zone = chronicle.game.rules.zone
    day = f"Day {chronicle.chapters[-1].day.number}" if chronicle.chapters else "Today"
    rows = [("Player", day, "Posts", "Last post", "Silent for", "")]
    for player in players:
        last = f"#{player.last.number}" if player.last else "none"
        silence = "unknown" if player.silence is None else show_duration(player.silence)
        remarks = "; ".join(_remarks(chronicle, player))
        rows.append((player.seat.name, str(player.today), str(player.posts), last, silence, remarks))
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]
    return [f"Activity on {show_time(chronicle.now, zone)}. Silence leaves out nights and absences.", "", *lines]


def _width(text: str) -> int:
    """In a terminal's columns."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text)


def _remarks(chronicle: Chronicle, player: Presence) -> Iterator[str]:
    rules = chronicle.game.rules
    if player.due:
        yield verdict(player)
    if player.away_until:
        yield f"away until {show_time(player.away_until, rules.zone)}"
    if player.prods and player.due != "replace-prodded":
        is_last = rules.max_prods is not None and player.prods >= rules.max_prods
        yield f"{counted(player.prods, 'prod')} so far" + (", so may be replaced without notice" if is_last else "")
    if rules.min_posts and chronicle.today and player.today < rules.min_posts:
        yield f"owes {counted(rules.min_posts - player.today, 'post')} today"
    if rules.max_posts and chronicle.today and player.today >= rules.max_posts:
        yield f"{'over' if player.today > rules.max_posts else 'at'} the cap of {rules.max_posts}"


def _due(loaded: Loaded, players: Sequence[Presence]) -> Iterator[str]:
    game, path = loaded.chronicle.game, loaded.source.game_path
    substitutes = who_may_replace(game.rules, loaded.chronicle.state.number)
    renderer = loaded.renderer("text")
    for player in (player for player in players if player.needs_moderator):
        name = player.seat.name
        yield overdue(player) + "."
        if player.due == "prod":
            yield from (f"  | {line}" for line in render_prod(game, name, player.prods + 1, renderer).splitlines())
            advice, words = "Record it with", ["prod", name]
        elif substitutes == "nobody":
            advice, words = f"{_SUBSTITUTES[substitutes]} Record one with", ["death", name, "--cause", "modkill"]
        else:
            advice, words = f"{_SUBSTITUTES[substitutes]} Record it with", ["replace", name, "SUBSTITUTE"]
        if not loaded.inferred:
            yield f"  {advice}: {command_line(path, 'record', *words)}"


def _notices(loaded: Loaded, players: Sequence[Presence]) -> Iterator[str]:
    chronicle = loaded.chronicle
    game, holders = chronicle.game, {player.seat.name: player for player in players}
    seats = {said.post.id: said.seat.name for said in chronicle.said if said.seat and said.seat.name in holders}
    posts = (said.post for said in chronicle.said if said.post.id in seats)
    recent = {said.post.id for said in chronicle.lately}
    for notice in {seats[notice.post.id]: notice for notice in find_notices(posts, game.rules)}.values():
        player = holders[seats[notice.post.id]]
        is_live = (
            notice.post.id in recent or notice.post is player.last or (notice.until or chronicle.now) > chronicle.now
        )
        if is_live and not is_recorded(notice, game):
            yield quoted(notice.post, notice.text)
            until = notice.until.isoformat(timespec="minutes") if notice.until else "UNTIL"
            since = ("--from", notice.since.isoformat(timespec="minutes")) if notice.since else ()
            command = command_line(loaded.source.game_path, "record", "away", player.seat.name, until, *since)
            yield from () if loaded.inferred else [f"  Record it with: {command}"]


def _claims(chronicle: Chronicle) -> Iterator[str]:
    if chronicle.today and chronicle.today.count:
        wagons = count_view(chronicle.today.count).wagons
        yield from (f"{wagon.target} ({counted(wagon.votes, 'vote')})" for wagon in wagons if wagon.may_claim)


def _short(chronicle: Chronicle) -> Iterator[str]:
    return (f"Day {day}: {name}, {counted(posts, 'post')}" for day, name, posts in short_of_posts(chronicle))


def _breaches(chronicle: Chronicle, everything: bool) -> list[str]:
    found = breaches(chronicle)
    shown = found if everything else found[-MAX_BREACHES_SHOWN:]
    entries = [f"{breach.phase.title()}, {heading(breach.post)}\n  {breach.what}" for breach in shown]
    if len(shown) < len(found):
        entries.append(f"To see {len(found) - len(shown)} earlier ones, add --all.")
    return section("Possible breaches, for you to judge", entries) or ["No breaches found."]
