"""A game's own words for "lynch" and for its teams."""

from dataclasses import dataclass

from modtool.settings import Rules


@dataclass(frozen=True)
class Words:
    lynch: str  # eliminate
    lynched: str  # eliminated
    lynching: str  # elimination
    no_lynch: str  # No Elimination
    town: str  # village
    mafia: str  # wolf pack

    def team(self, name: str) -> str:
        return {"town": self.town, "mafia": self.mafia}.get(name, name)


def words_for(rules: Rules) -> Words:
    """Derives the game's words from its rules. An irregular `lynch_word` gives its forms: "hang/hanged/hanging"."""
    verb, *given = (form.strip() for form in rules.lynch_word.split("/"))
    head, space, tail = verb.partition(" ")  # "vote out"
    regular_past = head.removesuffix("e") + "ed" + space + tail
    regular_noun = verb[:-1] + "ion" if verb.endswith(("ate", "cute")) else verb
    past = given[0] if given else regular_past
    noun = given[1] if len(given) > 1 else regular_noun
    return Words(verb, past, noun, f"No {noun.title()}", rules.town_name, rules.mafia_name)
