from dataclasses import dataclass

from modtool.settings.setting import setting


@dataclass(frozen=True)
class NightSettings:
    """Night actions"""

    multitasking: bool = setting(False, "A mafia member may use their own ability and the team kill in one night.")
