from typing import Literal

from modtool.settings.setting import group, setting


@group
class DealingSettings:
    """Roles and role PMs"""

    open_setup: bool = setting(True, "The opening post shows the setup.")
    usual_setup: str | None = setting(None, "The setup that is dealt where the game names none.")
    min_players: int | None = setting(None, "The fewest players that roles are dealt to.")
    max_players: int | None = setting(None, "The most players that roles are dealt to.")
    town_name: str = setting("town", 'What players read for the town, such as "village".')
    mafia_name: str = setting(
        "mafia", 'What players read for the mafia, such as "wolf pack". It takes a singular verb.'
    )
    public_talk: bool = setting(True, "Players may talk in the thread.")
    private_talk: Literal["role-chats", "living", "everyone"] = setting(
        "role-chats",
        "Who may talk of the game in private: those whose role has a chat, all the living, or the dead too.",
    )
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
