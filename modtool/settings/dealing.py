from dataclasses import dataclass
from typing import Literal

from modtool.settings.setting import setting


@dataclass(frozen=True)
class DealingSettings:
    """Roles and role PMs"""

    open_setup: bool = setting(True, "The opening post shows the setup.")
    messages_by: Literal["pm", "email"] = setting(
        "pm", "How the moderator and the players write to each other. By e-mail, messages are plain text."
    )
    subject_word: str = setting("mafia", 'The word that the subject of every e-mail must hold; "" for none.')
    chats: tuple[str, ...] = setting(
        (), 'The link to each private chat, for its members\' PMs: ["mafia: https://...", "masons: https://..."].'
    )
    chat_hours: Literal["night", "always"] = setting(
        "night", "When private chats are open: at night and before the game, or always."
    )
    confirm_by: Literal["reply", "post"] = setting(
        "reply", "How players confirm their role: by answering the PM, or by posting /confirm in the thread."
    )
