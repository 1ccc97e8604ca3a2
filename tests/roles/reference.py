"""Writes the tables of docs/roles.md from the catalogue: python -m tests.roles.reference"""

from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.catalogue import abilities_of, effects, modifier_named, shipped_modifiers, shipped_roles
from tests.helpers import ROOT
from tests.references import code, table

PAGE = ROOT / "docs" / "roles.md"
MARK = "<!-- The rest of this page is made from the catalogue by: python -m tests.roles.reference -->\n"


def role_row(role):
    own = [ability for ability in abilities_of(Game(), Seat("", "", role=role.name)) if not ability.team_kill]
    texts = [role.text, *(ability.text for ability in own), *(modifier_named(name).text for name in role.modifiers)]
    verbs = [ability.verb + (f" ({ability.shots}-shot)" if ability.shots else "") for ability in own]
    return [code([role.name, *role.aliases]), role.team, code(verbs), " ".join(filter(None, texts))]


def page():
    roles = table(["Role", "Team", "Verb", "Rules text"], map(role_row, shipped_roles().values()))
    modifiers = table(["Modifier", "Rules text"], ([code([m.name]), m.text] for m in shipped_modifiers().values()))
    rows = ([code([e.name]), str(e.targets), code(e.words), e.text] for e in effects().values())
    written = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    made = f"\n## Roles\n\n{roles}\n## Modifiers\n\n{modifiers}\n## Effects\n\n"
    return written + MARK + made + table(["Effect", "Targets", "Verbs understood", "Rules text"], rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
