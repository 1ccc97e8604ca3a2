from dataclasses import dataclass
from datetime import timedelta

from modtool.settings.setting import setting


@dataclass(frozen=True)
class ActivitySettings:
    """Activity and conduct"""

    prod_after: timedelta | None = setting(timedelta(hours=48), "The silence, in day time, that earns a prod.")
