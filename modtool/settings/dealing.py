from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from modtool.settings.setting import setting


@dataclass(frozen=True)
class DealingSettings:
    """Roles and role PMs"""

    open_setup: bool | None = setting(
        None, "The opening post shows the setup. Unless you set this, it shows only a preset's own setup."
    )
    usual_setup: str | None = setting(None, "The setup that is dealt where the game names none.")
    min_players: int | None = setting(None, "The fewest players that roles are dealt to.")
    max_players: int | None = setting(None, "The most players that roles are dealt to.")
    town_name: str = setting("town", 'What players read for the town, such as "village".', is_needed=True)
    mafia_name: str = setting(
        "mafia", 'What players read for the mafia, such as "wolf pack". It takes a singular verb.', is_needed=True
    )
    werewolves: Literal["own-team", "mafia"] = setting(
        "own-team", "In a setup that has both, werewolves are a team of their own, or another word for the mafia."
    )
    detective: Literal["ask", "cop", "kill-detective"] = setting(
        "ask", 'What "detective" means in a setup: you are asked, a cop, or one who finds those who tried to kill.'
    )
    joat_powers: tuple[str, ...] = setting(
        ("cop", "doctor", "roleblocker", "vigilante"),
        "The powers of a jack-of-all-trades for whom the setup lists none. With [], you are asked.",
    )
    limits: Literal["power", "abilities"] = setting(
        "power",
        "What a limit such as 1-shot binds: the role's power, which may be a strongman's or a ninja's kill; "
        "or only the player's own abilities, a serial killer's kill among them.",
    )
    cop_and_seer: Literal["apart", "alike"] = setting(
        "apart", "Beside a werewolf pack, a seer finds only the pack and a cop only the mafia; or they read as usual."
    )
    traitor_knows: Literal["nobody", "one", "team"] = setting("nobody", "Whom of their team a traitor is told of.")
    lone_traitor: Literal["plays-on", "dies"] = setting(
        "plays-on", "What becomes of a traitor once the rest of their team is dead."
    )
    flip_sanity: bool = setting(True, 'A cop\'s flip tells their sanity, as in "Insane Cop".')
    leaderless_cult: Literal["stops", "heir", "dies"] = setting(
        "stops", "Once a cult's leader is dead, it stops recruiting; its oldest member takes over; or all of it dies."
    )
    poison_kills: Literal["next-night", "next-day"] = setting(
        "next-night", "A poisoned player dies at the end of the next night, or of the next day."
    )
    attacks_from_day: int | None = setting(None, "From this day on, everyone has one attack a day in the thread.")
    attack_chance: int = setting(18, "How many attacks in 100 hit.", most=100)
    pardon_time: timedelta | None = setting(
        None,
        "How long the flip waits after each vote, so that a governor, if there is one, can pardon.",
        may_be_zero=True,
    )
    public_talk: bool = setting(True, "Players may talk in the thread.")
    private_talk: Literal["role-chats", "living", "everyone"] = setting(
        "role-chats",
        "Who may talk of the game in private: those whose role has a chat, all the living, or the dead too.",
    )
    messages_by: Literal["pm", "email"] = setting(
        "pm", "How the moderator and the players write to each other. By e-mail, messages are plain text."
    )
    subject_word: str = setting("mafia", 'The word that the subject of every e-mail must hold; "" for none.', empty="")
    chats: tuple[str, ...] = setting(
        (), 'The link to each private chat, for its members\' PMs: ["mafia: https://...", "masons: https://..."].'
    )
    chat_hours: Literal["night", "always"] = setting(
        "night", "When private chats are open: at night and before the game, or always."
    )
    partner_roles: bool = setting(
        True, "A role PM gives the roles of the partners on an evil team, beside their names."
    )
    confirm_by: Literal["reply", "post"] = setting(
        "reply", "How players confirm their role: by answering the PM, or by posting /confirm in the thread."
    )
