"""Threads whose posts are placed by how long ago they were made."""

from datetime import UTC, datetime, timedelta

from modtool.posts import Post


def ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).replace(microsecond=0)


def posts_at(*lines):
    """Each line is (hours ago, "Author: html"). The first is post 1."""
    return [
        Post(n, str(100 + n), line.split(": ", 1)[0], ago(hours), line.split(": ", 1)[1])
        for n, (hours, line) in enumerate(lines, 1)
    ]


def day(number, post, **keys):
    return {"type": "day", "number": number, "post": post, **keys}


def night(number, post, **keys):
    return {"type": "night", "number": number, "post": post, **keys}


def death(player, post, cause="lynch"):
    return {"type": "death", "player": player, "post": post, "cause": cause}


def vote(voter, target):
    return f"{voter}: <b>Vote: {target}</b>"


def row(output, name):
    """That player's line in the table of `activity`."""
    return next(line for line in output.splitlines() if line.startswith(f"{name} "))
