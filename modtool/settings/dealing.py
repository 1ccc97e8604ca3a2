from dataclasses import dataclass

from modtool.settings.setting import setting


@dataclass(frozen=True)
class DealingSettings:
    """Roles and role PMs"""

    open_setup: bool = setting(True, "The opening post shows the setup.")
