"""Who posts, who is due a prod, and what may break the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from modtool.activity.absences import find_notices, is_recorded
from modtool.activity.breaches import breaches, short_of_posts
from modtool.activity.chronicle import Chronicle
from modtool.activity.prods import PlayerActivity, activity_of_players, who_may_replace
from modtool.app.core.loader import Loaded, Scope, load_what_there_is
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import Section, heading, overdue, quoted, section, so_many, what_is_due
from modtool.day.outcome import Outcome
from modtool.notes import Blank, Fix, Note, fix, info, warning
from modtool.render.count import count_view
from modtool.render.prod import render_prod
from modtool.times import show_duration, show_time

_SUBSTITUTES = {
    "anyone": "Anyone may replace in.",
    "no-spectator": "By now, no spectator may replace in.",
    "nobody": "By now, the rules allow no replacement. A modkill is for you to judge.",
}


@dataclass(frozen=True)
class ActivityReport:
    title: str
    table: tuple[tuple[str, ...], ...]  # the column headings, then a row for each living player
    last_links: dict[str, str | None]  # to each player's last post, by their name
    sections: tuple[Section, ...]
    breaches: tuple[str, ...]
    notes: tuple[Note, ...]


def activity(
    opened: OpenGame, *, until: int | None = None, refresh: bool = False, checked: Outcome | None = None
) -> ActivityReport:
    loaded = load_what_there_is(opened, Scope(until=until, refresh=refresh, checked=checked))
    loaded.require_thread()
    chronicle, rules = loaded.chronicle, loaded.game.rules
    players = activity_of_players(chronicle)
    short = (f"Day {day}: {name}, {so_many(posts, 'post')}" for day, name, posts in short_of_posts(chronicle))
    notes = [*loaded.notes(), *limits_of_times(chronicle, players)]
    if loaded.inferred and any(player.needs_moderator for player in players):
        notes.append(info("", fix("To record prods and absences, first save the game", "new", given=[opened.thread])))
    return ActivityReport(
        title=f"Activity on {show_time(chronicle.now, rules.zone)}. Silence leaves out nights and absences.",
        table=tuple(_table(chronicle, players)),
        last_links={player.seat.name: player.last.url if player.last else None for player in players},
        sections=(
            section("Due", (_due(loaded, player) for player in players if player.needs_moderator)),
            section("Absences that are not recorded", _unrecorded_absences(loaded, players)),
            section("Enough votes to claim a role", _claims(chronicle)),
            section(f"Under the minimum of {rules.min_posts} posts", short),
        ),
        breaches=tuple(f"{one.phase.title()}, {heading(one.post)}\n  {one.what}" for one in breaches(chronicle)),
        notes=tuple(notes),
    )


def limits_of_times(chronicle: Chronicle, players: Sequence[PlayerActivity]) -> Iterator[Note]:
    thread = chronicle.threads[-1]
    if untimed := ", ".join(player.seat.name for player in players if player.silence is None):
        yield warning(f"some posts have no time, so it is not known how long these have been silent: {untimed}.")
    if not any(player.needs_moderator for player in players):
        return
    if thread.time_advice:
        yield warning(f"times may be hours off, so check before you prod. {thread.time_advice}")
    last = thread.posts[-1] if thread.posts else None
    if not thread.read_at and last and last.time and chronicle.now - last.time > timedelta(days=1):
        ends = f"the saved thread ends {show_duration(chronicle.now - last.time)} ago, at post {last.number}."
        yield warning(f"{ends} Be sure that it is complete before you prod.")


def _table(chronicle: Chronicle, players: Sequence[PlayerActivity]) -> Iterator[tuple[str, ...]]:
    day = f"Day {chronicle.cycles[-1].day.number}" if chronicle.cycles else "Today"
    yield "Player", day, "Posts", "Last post", "Silent for", ""
    for player in players:
        last = f"#{player.last.number}" if player.last else "none"
        silence = "unknown" if player.silence is None else show_duration(player.silence)
        remarks = "; ".join(_remarks(chronicle, player))
        yield player.seat.name, str(player.today), str(player.posts), last, silence, remarks


def _remarks(chronicle: Chronicle, player: PlayerActivity) -> Iterator[str]:
    rules = chronicle.game.rules
    if player.due:
        yield what_is_due(player)
    if player.away_until:
        yield f"away until {show_time(player.away_until, rules.zone)}"
    if player.prods and player.due != "replace-prodded":
        is_last = rules.max_prods is not None and player.prods >= rules.max_prods
        yield f"{so_many(player.prods, 'prod')} so far" + (", so may be replaced without notice" if is_last else "")
    if rules.min_posts and chronicle.today and player.today < rules.min_posts:
        yield f"owes {so_many(rules.min_posts - player.today, 'post')} today"
    if rules.max_posts and chronicle.today and player.today >= rules.max_posts:
        yield f"{'over' if player.today > rules.max_posts else 'at'} the cap of {rules.max_posts}"


def _due(loaded: Loaded, player: PlayerActivity) -> Note:
    game, name = loaded.game, player.seat.name
    substitutes = who_may_replace(game.rules, loaded.chronicle.state.number)
    if player.due == "prod":
        prod = render_prod(game, name, player.prods + 1, loaded.renderer("text"))
        advice = "".join(f"\n  | {line}" for line in prod.splitlines())
        remedy = fix("Record it", "record prod", player=name)
    elif substitutes == "nobody":
        advice = f"\n  {_SUBSTITUTES[substitutes]}"
        remedy = fix("Record one", "record death", player=name, cause="modkill")
    else:
        advice = f"\n  {_SUBSTITUTES[substitutes]}"
        remedy = fix("Record it", "record replace", player=name, substitute=Blank("SUBSTITUTE"))
    return info(f"{overdue(player)}.{advice}", *_if_saved(loaded, remedy))


def _unrecorded_absences(loaded: Loaded, players: Sequence[PlayerActivity]) -> Iterator[Note]:
    chronicle, by_name = loaded.chronicle, {player.seat.name: player for player in players}
    authors = {one.post.id: by_name[one.seat.name] for one in chronicle.posts if one.seat and one.seat.name in by_name}
    notices = find_notices((one.post for one in chronicle.posts if one.post.id in authors), loaded.game.rules)
    latest_notices = {authors[notice.post.id].seat.name: notice for notice in notices}
    recent = {one.post.id for one in chronicle.recent_posts}
    for name, notice in latest_notices.items():
        is_recent = notice.post.id in recent or notice.post is by_name[name].last
        is_running = notice.until is not None and notice.until > chronicle.now
        if (is_recent or is_running) and not is_recorded(notice, loaded.game):
            until = notice.until.isoformat(timespec="minutes") if notice.until else Blank("UNTIL")
            start = notice.since.isoformat(timespec="minutes") if notice.since else None
            remedy = fix("Record it", "record away", player=name, until=until, start=start)
            yield info(quoted(notice.post, notice.text), *_if_saved(loaded, remedy))


def _if_saved(loaded: Loaded, remedy: Fix) -> list[Fix]:
    """Nothing can be recorded for a game that has no file."""
    return [] if loaded.inferred else [remedy]


def _claims(chronicle: Chronicle) -> Iterator[str]:
    if chronicle.today and chronicle.today.count:
        wagons = count_view(chronicle.today.count).wagons
        yield from (f"{wagon.target} ({so_many(wagon.votes, 'vote')})" for wagon in wagons if wagon.may_claim)
