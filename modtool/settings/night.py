from dataclasses import dataclass
from typing import Literal

from modtool.settings.setting import setting

Capacity = Literal["one", "every"]


@dataclass(frozen=True)
class NightSettings:
    """Night actions"""

    multitasking: bool = setting(False, "A mafia member may use their own ability and the team kill in one night.")
    last_mafia_multitasks: bool = setting(
        False, "The last living mafia member may use both, whatever the others could."
    )
    team_kill: Literal["carried", "no-carrier"] = setting(
        "carried", "The team kill is made by the player who sends it and can be blocked or seen, or by nobody."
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
