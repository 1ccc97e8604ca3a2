"""The commands before the game: signups, new, review, deal, pms and opening."""

from dataclasses import replace
from pathlib import Path

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import listing
from modtool.app.plans import sending
from modtool.app.setup import deal as dealing
from modtool.app.setup import pms as first_texts
from modtool.app.setup.new_game import new_game, players_named
from modtool.app.setup.review_file import write_review
from modtool.app.setup.side_lists import keep_side_lists
from modtool.app.setup.signups import add_players, signup_list, write_roster
from modtool.cli.options import FILE, inbox_option, names_a_thread, opens_game, text_options
from modtool.cli.output import ask_if_anyone_is_there, carry_out, paste, paste_json, show, switch, tell
from modtool.settings import preset_names


@click.command()
@click.option(
    "--places", type=click.IntRange(1), help="How many can play; the rest are reserves. [default: the setup's]"
)
@click.option("--mod", "hosts", multiple=True, metavar="NAME", help="A moderator. [default: the game's, or the opener]")
@click.option("--pms", type=FILE, metavar="FILE", help="Also read confirmations from these pasted or exported PMs.")
@click.option("--roster", type=FILE, metavar="FILE", help="Write the players to this file.")
@click.option("--commit", is_flag=True, help="Add the players, reserves and spectators to the game file.")
@text_options("json")
@inbox_option
@opens_game("argument")
def signups(
    opened: OpenGame,
    places: int | None,
    hosts: tuple[str, ...],
    pms: Path | None,
    roster: Path | None,
    commit: bool,
    format: str | None,
    copy: bool,
) -> None:
    """List who has signed up, and who has yet to /confirm.

    Once roles are dealt, the players are the game's, and only confirmations are read.

    \b
    Examples:
      modtool signups "https://forum.example/viewtopic.php?t=3" --places 9
      modtool signups "https://forum.example/viewtopic.php?t=3" --roster players.txt
    """
    found = signup_list(opened, places=places, moderators=hosts, pms=pms)
    tell(found.notes)
    text = None if format == "json" else found.text(format)
    if text is not None and switch("send"):
        plan = add_players(opened, found.players) if commit else sending(opened, [])
        carry_out(opened, replace(plan, outgoing=(listing("signups", text, found.opened),)))
    elif commit:
        carry_out(opened, add_players(opened, found.players))
    if commit:
        keep_side_lists(opened, found.standing)
    if roster:
        tell([write_roster(roster, found.players)])
    if text is None:
        paste_json(found.view)
    elif not switch("send"):
        paste(text, copy)


@click.command()
@click.argument("given", nargs=-1, metavar="[THREAD] [NAMES | ROSTER_FILE]...")
@click.option("--preset", type=click.Choice(preset_names(), case_sensitive=False), default="classic", show_default=True)
@click.option("--setup", metavar="SETUP", help="The roles to deal: a name from `modtool setups`, or a list.")
@opens_game(corrections=True)
def new(opened: OpenGame, given: tuple[str, ...], preset: str, setup: str | None) -> None:
    """Write a game file, from a thread or a list of names.

    From a thread alone, it saves what `votecount` works out. A roster file is a typed or pasted list, or a CSV.

    \b
    Examples:
      modtool new "https://forum.example/viewtopic.php?t=4"
      modtool new Ann Bob "Old Cat" Dan Eve --mod Quill --preset blitz
      modtool new players.txt --mod Quill
    """
    threads = [word for word in given if names_a_thread(word)]
    if len(threads) > 1:
        raise click.UsageError("Give one thread. A day with a thread of its own: modtool record day --thread URL")
    players = players_named([word for word in given if word not in threads])
    opened = replace(opened, thread=next(iter(threads), None))
    tell(new_game(opened, players, preset=preset, setup=setup, ask=ask_if_anyone_is_there))


@click.command()
@click.option("--setup", metavar="SETUP", help="A name from `modtool setups`, or roles. [default: the game's]")
@click.option("--fix", "fixed", multiple=True, metavar="PLAYER=ROLE", help="Give a player this role, or this team.")
@click.option("--again", is_flag=True, help="Replace the deal. Players will see that you did.")
@text_options()
@opens_game()
def deal(
    opened: OpenGame, setup: str | None, fixed: tuple[str, ...], again: bool, format: str | None, copy: bool
) -> None:
    """Deal the roles, and print the commitment to post.

    The deal follows from the game's secret seed. After the game, players can check it with `modtool verify`,
    which also shows them any seat that you fixed.

    \b
    Examples:
      modtool deal --setup matrix6
      modtool deal --setup "2 goon, cop, 1-shot vigilante, 5 vanilla-townie" --fix Ann=town
    """
    from modtool.app.mail.fit import with_objections

    plan = dealing.deal(opened, setup, fixed, again=again, format=format)
    carry_out(opened, plan if switch("send") else with_objections(opened, plan), copy)  # sending refuses instead


@click.command()
@click.argument("player", required=False)
@text_options()
@opens_game()
def pms(opened: OpenGame, player: str | None, format: str | None, copy: bool) -> None:
    """Write the role PMs, and a sheet to send them from.

    With PLAYER it prints that one PM. A substitute's has their uses left and their seat's earlier results.

    \b
    Examples:
      modtool pms
      modtool pms Uma --copy
    """
    if copy and player is None:
        raise click.UsageError("--copy takes one PM. Name the player, or use the sheet's buttons.")
    plan = first_texts.role_pms(opened, player, format)
    carry_out(opened, plan, copy, text=plan.outgoing[0].body if player else None)


@click.command()
@text_options()
@opens_game()
def opening(opened: OpenGame, format: str | None, copy: bool) -> None:
    """Write the opening post: players, setup, rules and sample PMs.

    The rules are written from the settings in force, and the deal's commitment comes last. Once the game has begun,
    the post starts with the living, the dead and a link to each day: paste it over your first post.

    \b
    Example:
      modtool opening --copy
    """
    show(opened, first_texts.opening(opened, format), copy)


@click.command()
@click.option("--out", type=FILE, metavar="FILE", help="[default: review.html beside the game file]")
@opens_game()
def review(opened: OpenGame, out: Path | None) -> None:
    """Write one page for whoever reviews your setup.

    It has the setup, the rules, every role PM, and what happens at night between each pair of roles. It needs no
    players, and holds no seed, deal or link to a chat.

    \b
    Example:
      modtool review
    """
    tell([write_review(opened, out)])
