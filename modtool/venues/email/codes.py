"""The codes that show whose an e-mail is, since anyone can forge a sender.

A code such as K7QM-4XTP-92HD is a game's tag and a part that only the game's key can make. It stands at the foot of
each e-mail to that person, and in its Message-ID, which a reply names.
"""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass
from functools import cached_property

_SIGNS = "23456789BCDFGHJKMNPQRSTVWXZ"  # none that look alike, and no vowel, so that no word is a tag
ANY_CODE = re.compile(rf"(?i)(?<![a-z0-9])[{_SIGNS}]{{4}}-[{_SIGNS}]{{4}}-[{_SIGNS}]{{4}}(?![a-z0-9])")
_OUR_ID = re.compile(rf"modtool\.({ANY_CODE.pattern.removeprefix('(?i)')})\.([0-9a-f]{{12}})\.([0-9a-f]{{12}})@")


@dataclass(frozen=True)
class Codes:
    key: str

    @cached_property
    def tag(self) -> str:
        return self._signs("the game", 4)

    def of(self, name: str, address: str) -> str:
        """It changes with the address, so that whoever was written to by mistake has no voice."""
        own = self._signs(f"{name.casefold()}\n{address.casefold()}", 8)
        return f"{self.tag}-{own[:4]}-{own[4:]}"

    def _signs(self, about: str, count: int) -> str:
        digest = hmac.digest(self.key.encode(), about.encode(errors="replace"), "sha256")
        return "".join(_SIGNS[byte % len(_SIGNS)] for byte in digest[:count])


@dataclass(frozen=True)
class OurId:
    """The Message-ID of an e-mail that modtool sent."""

    code: str
    text: str  # a digest of its recipient, subject and body
    sending: str  # drawn by lot, since some providers drop a second mail with the same id

    @classmethod
    def new(cls, code: str, text: str) -> "OurId":
        return cls(code, text, secrets.token_hex(6))

    @classmethod
    def all_in(cls, words: str) -> list["OurId"]:
        return [cls(*found) for found in _OUR_ID.findall(words)]

    @property
    def link(self) -> str:
        """What its receipt keeps."""
        return f"mail:{self.text}.{self.sending}"

    def header(self, address: str) -> str:
        return f"<modtool.{self.code}.{self.text}.{self.sending}@{address.rpartition('@')[2]}>"


def codes_in(words: str) -> set[str]:
    return {code.upper() for code in ANY_CODE.findall(words)}


def tag_of(code: str) -> str:
    return code[:4]


def text_digest(address: str, subject: str, body: str) -> str:
    return hashlib.sha256("\0".join([address.casefold(), subject, body]).encode(errors="replace")).hexdigest()[:12]
