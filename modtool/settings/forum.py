from dataclasses import dataclass
from typing import Literal

from modtool.settings.setting import setting


@dataclass(frozen=True)
class ForumSettings:
    """The forum"""

    timezone: str | None = setting(
        None, 'The zone of the forum\'s clock where its pages name none, and of deadlines: "Europe/Berlin", "UTC-5".'
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = setting(None, "How the forum writes a date such as 01/02/2026.")
    language: str | None = setting(None, 'The language of the forum\'s dates, such as "de", where its pages name none.')
