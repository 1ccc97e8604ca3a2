"""The one list of forum engines. A page belongs to the first whose mark it bears and whose posts it holds."""

import re
from collections.abc import Iterator

from modtool.venues.forum.engines import discourse, hosted, invision, mybb, nodebb, phpbb, smf, vbulletin, xenforo
from modtool.venues.forum.engines.engine import Engine

ENGINES = (
    phpbb.MAFIASCUM,
    hosted.FORUMOTION,
    phpbb.PHPBB,
    phpbb.PHPBB_TABLES,
    hosted.TAPATALK,
    smf.SMF,
    mybb.MYBB,
    xenforo.XENFORO_2,
    xenforo.XENFORO_1,
    vbulletin.VBULLETIN_5,
    vbulletin.VBULLETIN_4,
    vbulletin.VBULLETIN_3,
    invision.INVISION,
    nodebb.NODEBB,
    hosted.PROBOARDS,
    discourse.DISCOURSE,
)


def marked_engines(html: str) -> Iterator[Engine]:
    return (engine for engine in ENGINES if re.search(engine.mark, html))
