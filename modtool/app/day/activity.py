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
from modtool.app.core.remarks import Section, heading, overdue, quoted, section, what_is_due
from modtool.day.outcome import Outcome
from modtool.notes import Blank, Fix, Note, fix, info, warning
from modtool.phrasebook import Phrase, phrase
from modtool.render.count import count_view
from modtool.render.prod import render_prod
from modtool.times import show_duration, show_time


@dataclass(frozen=True)
class ActivityReport:
    title: Phrase
    table: tuple[tuple[str, ...], ...]  # the column headings, then a row for each living player
    last_links: dict[str, str | None]  # to each player's last post, by their name
    sections: tuple[Section, ...]
    breaches: tuple[Phrase, ...]
    notes: tuple[Note, ...]


def activity(
    opened: OpenGame, *, until: int | None = None, refresh: bool = False, checked: Outcome | None = None
) -> ActivityReport:
    loaded = load_what_there_is(opened, Scope(until=until, refresh=refresh, checked=checked))
    loaded.require_thread()
    chronicle, rules = loaded.chronicle, loaded.game.rules
    players = activity_of_players(chronicle)
    short = (phrase("day.short-of-posts", day=day, player=who, posts=n) for day, who, n in short_of_posts(chronicle))
    notes = [*loaded.notes(), *limits_of_times(chronicle, players)]
    if loaded.inferred and any(player.needs_moderator for player in players):
        save = fix("To record prods and absences, first save the game", "new", given=[opened.thread])
        notes.append(info("core.only-fixes", save))
    return ActivityReport(
        title=phrase("day.activity", time=show_time(chronicle.now, rules.zone)),
        table=tuple(_table(chronicle, players)),
        last_links={player.seat.name: player.last.url if player.last else None for player in players},
        sections=(
            section("day.all-that-is-due", (_due(loaded, player) for player in players if player.needs_moderator)),
            section("day.absences", _unrecorded_absences(loaded, players)),
            section("day.claims", _claims(chronicle)),
            section("day.under-the-minimum", short, posts=rules.min_posts),
        ),
        breaches=tuple(
            phrase("day.breach", phase=one.phase.title(), heading=heading(one.post), what=one.what)
            for one in breaches(chronicle)
        ),
        notes=tuple(notes),
    )


def limits_of_times(chronicle: Chronicle, players: Sequence[PlayerActivity]) -> Iterator[Note]:
    """Warnings where the posts' times do not show for certain who has been silent."""
    thread = chronicle.threads[-1]
    if untimed := [player.seat.name for player in players if player.silence is None]:
        yield warning("day.silence-unknown", players=untimed)
    if not any(player.needs_moderator for player in players):
        return
    if thread.time_advice:
        yield warning("day.times-off", advice=thread.time_advice)
    last = thread.posts[-1] if thread.posts else None
    if not thread.read_at and last and last.time and chronicle.now - last.time > timedelta(days=1):
        yield warning("day.saved-thread-ends", time=show_duration(chronicle.now - last.time), post=last.number)


def _table(chronicle: Chronicle, players: Sequence[PlayerActivity]) -> Iterator[tuple[str, ...]]:
    day = f"Day {chronicle.cycles[-1].day.number}" if chronicle.cycles else "Today"
    yield "Player", day, "Posts", "Last post", "Silent for", ""
    for player in players:
        last = f"#{player.last.number}" if player.last else "none"
        silence = "unknown" if player.silence is None else show_duration(player.silence)
        remarks = "; ".join(map(str, _remarks(chronicle, player)))
        yield player.seat.name, str(player.today), str(player.posts), last, silence, remarks


def _remarks(chronicle: Chronicle, player: PlayerActivity) -> Iterator[Phrase]:
    rules = chronicle.game.rules
    if player.due:
        yield what_is_due(player)
    if player.away_until:
        yield phrase("day.away-until", time=show_time(player.away_until, rules.zone))
    if player.prods and player.due != "replace-prodded":
        is_last = rules.max_prods is not None and player.prods >= rules.max_prods
        yield phrase("day.last-prod" if is_last else "day.prods-so-far", prods=player.prods)
    if rules.min_posts and chronicle.today and player.today < rules.min_posts:
        yield phrase("day.owes-posts", posts=rules.min_posts - player.today)
    if rules.max_posts and chronicle.today and player.today >= rules.max_posts:
        yield phrase("day.over-the-cap" if player.today > rules.max_posts else "day.at-the-cap", cap=rules.max_posts)


def _due(loaded: Loaded, player: PlayerActivity) -> Note:
    game, name = loaded.game, player.seat.name
    if player.due == "prod":
        prod = render_prod(game, name, player.prods + 1, loaded.renderer("text")).splitlines()
        record = _if_saved(loaded, fix("Record it", "record prod", player=name))
        return info("day.with-prod", *record, overdue=overdue(player), lines="\n  | ".join(prod))
    substitutes = who_may_replace(game.rules, loaded.chronicle.state.number)
    if substitutes == "nobody":
        remedy = fix("Record a modkill", "record death", player=name, cause="modkill")
    else:
        remedy = fix("Record it", "record replace", player=name, substitute=Blank("SUBSTITUTE"))
    return info(f"day.substitutes-{substitutes}", *_if_saved(loaded, remedy), overdue=overdue(player))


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
    """The remedy, unless the game has no file to record it in."""
    return [] if loaded.inferred else [remedy]


def _claims(chronicle: Chronicle) -> Iterator[Phrase]:
    if chronicle.today and chronicle.today.count:
        for wagon in (wagon for wagon in count_view(chronicle.today.count).wagons if wagon.may_claim):
            yield phrase("day.wagon", target=wagon.target, marks=phrase("day.votes", votes=wagon.votes))
