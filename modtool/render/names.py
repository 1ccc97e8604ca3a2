"""What players call the roles and abilities that a game file stores by their codes."""

import re
from collections.abc import Callable, Iterable

from modtool.roles.definitions import find_role


def role_words(code: str) -> str:
    """A role as part of a sentence: "role cop" for `role-cop`, and "PT cop" for `pt-cop`."""
    role = find_role(code)
    if role is None or role.name != code:  # the moderator's own, or the powers of a vanilla role
        return re.sub(r"(?<!\d)-", " ", code)
    return " ".join(word if word.isupper() else word.lower() for word in role.title.removeprefix("Mafia ").split())


def action_words(code: str) -> str:
    """What a player did, by the code of its ability or effect."""
    if code.startswith("gift-"):
        return f"gift {role_words(code.removeprefix('gift-'))}"
    return "shoot" if code == "challenge" else code.replace("-", " ")


def in_words(codes: str | Iterable[str], words: Callable[[str], str]) -> list[str]:
    return sorted(map(words, [codes] if isinstance(codes, str) else codes))
