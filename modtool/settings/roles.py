"""The settings of the roles: how they are dealt and told, and what they do at night in each kind of game."""

from datetime import timedelta
from typing import Literal

from modtool.settings.setting import group, setting

Capacity = Literal["one", "every"]
MAX_CENTER = 10

Artifact = Literal["claw", "brand", "cudgel", "void", "mask", "shroud", "bow", "sword", "cloak", "dagger"]
_DAYBREAK: tuple[Artifact, ...] = ("claw", "brand", "cudgel", "void", "mask", "shroud")


@group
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
        (),
        'The link to each private chat: ["mafia: https://...", "dead: https://..."]. '
        "One on the game's forum is read for orders.",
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


@group
class NightSettings:
    """Night actions"""

    multitasking: bool = setting(False, "A mafia member may use their own ability and the team kill in one night.")
    last_mafia_multitasks: bool = setting(
        False, "The last living mafia member may use both, whatever the others could."
    )
    team_kill: Literal["carried", "no-carrier", "sender"] = setting(
        "carried",
        "Who makes the team kill, and can be blocked or seen: its sender or a partner whom they name, "
        "nobody, or only its sender.",
    )
    team_choice: Literal["last", "majority", "unanimous"] = setting(
        "last", "When several of the mafia name victims: the last named, the most named (a tie is drawn), or all agree."
    )
    partner_target: Literal["allowed", "refused"] = setting(
        "allowed", "Whether the team kill may be aimed at one of those who share it."
    )
    self_target: Literal["refused", "allowed"] = setting("refused", "Whether a player may target themselves.")
    same_target: Literal["allowed", "refused"] = setting(
        "allowed", "Whether a doctor, blocker or jailkeeper may target one player two nights running."
    )
    no_submission: Literal["nothing", "random-kill", "random"] = setting(
        "nothing", "What silence means: no action, a drawn target for the team kill, or one for every ability."
    )
    night_zero: Literal["no-actions", "no-kills", "all-actions"] = setting("no-actions", "What may be done on night 0.")
    resolution: Literal["natural", "tiers"] = setting(
        "natural", "Whatever can alter an action is settled before it; or actions go in fixed tiers."
    )
    loop_order: Literal["block", "redirect"] = setting("block", "Which wins a loop between a block and a redirect.")
    block_vs_jail: Literal["block", "jail"] = setting("block", "Which wins a loop between a block and a jail.")
    tied_loop: Literal["all-fail", "first-submitted", "random"] = setting(
        "all-fail", "What happens to equal actions in a loop: all fail, the earliest works, or a drawn one works."
    )
    doctor_capacity: Capacity = setting("one", "How many kills a doctor stops.")
    guard_capacity: Capacity = setting("one", "How many kills a bodyguard takes.")
    jail_capacity: Capacity = setting("every", "How many kills a jail keeps out.")
    jail_scope: Literal["kills", "all"] = setting("kills", "Which actions a jail keeps away from the prisoner.")
    strongman: Literal["blocks-and-protection", "protection"] = setting(
        "blocks-and-protection", "What a strongman's kill beats."
    )
    doctor_vs_guard: Literal["doctor", "guard"] = setting(
        "doctor", 'Who meets a kill first. With "guard", the bodyguard dies although a doctor was there.'
    )
    guard_healable: bool = setting(True, "A doctor on a bodyguard stops the kill that the bodyguard takes.")
    vest_order: Literal["doctor", "vest"] = setting(
        "doctor", 'What meets a kill first. With "vest", it is spent although a doctor was there.'
    )
    hider: Literal["dodges", "unreachable", "classic"] = setting(
        "dodges", "A hider dodges kills; is out of every action's reach; or is that and dies behind anyone not town."
    )
    weak_test: Literal["team", "cop"] = setting("team", "A weak player dies by the true team, or by what a cop sees.")
    blocked_shot: Literal["lost", "refunded"] = setting("lost", "What becomes of a limited use that is blocked.")
    ninja: Literal["kill", "all"] = setting("kill", "Which of a ninja's actions are hidden.")
    traitor_shot: Literal["kills", "fails", "recruits"] = setting("kills", "What the team kill does to a traitor.")
    tracked_target: Literal["final", "submitted"] = setting("final", "Where a tracker sees a moved action go.")
    reported_target: Literal["submitted", "final"] = setting(
        "submitted", "Which name a player reads in the result of an action that was moved."
    )
    tell_blocked: bool = setting(False, "A player whose action was blocked is told so.")
    tell_dead: bool = setting(False, "Players who died in the night still get that night's results.")
    show_cause: bool = setting(False, "The dawn post says how each player died.")


@group
class MechanicsSettings:
    """The kind of game"""

    mechanics: Literal["standard", "roulette", "one-night"] = setting(
        "standard", "What happens at night: roles use abilities, guns are loaded and fired, or cards change hands."
    )
    center_cards: int = setting(0, "How many of the setup's cards are dealt to nobody.", most=MAX_CENTER)


@group
class RouletteSettings:
    """Russian Roulette"""

    bullets: int = setting(12, "The bullets that the mafia starts with.", most=1000)
    bullets_traded: int = setting(8, "The most bullets that the mafia may trade before the game.", most=1000)
    bullets_per_hated: int = setting(2, "The bullets that one Hated costs in that trade.", least=1)
    loads_per_night: int = setting(2, "The guns that may be loaded in a night. Each load not made is a Hated.", most=50)
    guns_stay_loaded: bool = setting(True, "A bullet stays in the gun of a player who bows out.")
    silent_townie: Literal["fires", "bows-out"] = setting("fires", "What a townie who sends nothing does.")


@group
class OneNightSettings:
    """One Night"""

    hand_size: int = setting(1, "The cards that each player is dealt.", least=1, most=9)
    hands: tuple[str, ...] = setting((), 'The players who are dealt another number: ["Ann: 2", "Bob: 3"].')
    six_rounds: bool = setting(
        False, "The night takes at most six rounds, though a player may then choose before seeing all that came first."
    )
    seer_views: int = setting(2, "The center cards that the seer may view.", most=MAX_CENTER)
    lone_wolf: bool = setting(True, "The only wolf among the players may view a center card.")
    artifacts: tuple[Artifact, ...] = setting(_DAYBREAK, "The artifacts that the curator draws from.")
    curator_shows: bool = setting(False, "The curator may also turn one unused artifact face up.")
    dagger: Literal["teammate", "inverts"] = setting(
        "teammate", "The dagger's holder wins only if a teammate dies, or only if they would otherwise lose."
    )
    tanner_denies_wolves: bool = setting(True, "The wolves cannot win if a tanner dies.")
    tanner_denies_village: bool = setting(False, "The village cannot win if a tanner dies.")
    tanner_denies_minion: bool = setting(True, "With no wolf in play, the minion cannot win if a tanner dies.")
    minion_must_live: bool = setting(False, "With no wolf in play, a minion who dies cannot win.")
    minion_is_prey: bool = setting(False, "With no wolf in play, the village wins if only minions die.")
