"""Writes the reference pages from the code: python -m tests.references"""

import importlib
import pkgutil
from dataclasses import fields, is_dataclass

import click

import modtool.render
from modtool.app.setup.rewording import FIRST_SENTENCE
from modtool.cli import STAGES, main
from modtool.game.events import Event, event_types
from modtool.game.ledger import keys_text
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.render.dialects import dialect_for
from modtool.render.templates import Renderer, shipped_templates
from modtool.roles.definitions import effects, modifier_named, shipped_modifiers, shipped_roles
from modtool.roles.seats import abilities_of
from modtool.schema import as_value, describe, keys_of
from modtool.settings import Rules, preset_names, rules_for
from tests.helpers import ROOT

MARK = "<!-- The rest of this page is made from the code by: python -m tests.references -->\n"


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def code(words):
    return ", ".join(f"`{word}`" for word in words)


def help_of(command, name, parent):
    context = click.Context(command, info_name=name, parent=parent, terminal_width=100)
    text = f"\n### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    words = command.list_commands(context) if isinstance(command, click.Group) else []
    return text + "".join(help_of(command.get_command(context, word), word, context) for word in words)


def commands():
    top = click.Context(main, info_name="modtool", **main.context_settings)
    return "".join(
        f"\n## {stage}\n" + "".join(help_of(main.get_command(top, name), name, top) for name in names)
        for stage, names in STAGES.items()
    )


def settings():
    def shown(value):
        return "unset" if value is None else "`" + keys_text({"_": as_value(value)})[4:].strip() + "`"

    def presets(key):
        values = {name: getattr(rules_for(name), key) for name in preset_names()}
        return "; ".join(f"{name}: {shown(value)}" for name, value in values.items() if value != values["classic"])

    head = ["Setting", "Meaning", "Values", "Default", "Other presets"]
    return "".join(
        f"\n## {group.__doc__}\n\n"
        + table(
            head,
            [
                [f"`{f.name}`", f.metadata["meaning"], describe(f.type), shown(f.default), presets(f.name)]
                for f in fields(group)
            ],
        )
        for group in Rules.__bases__
    )


def events():
    rows = [
        [
            f"`{name}`",
            code(key for key in keys_of(kind) if key not in keys_of(Event)),
            " ".join(kind.__doc__.split("\n\n")[0].split()),
        ]
        for name, kind in sorted(event_types().items())
    ]
    return "\n" + table(["Type", "Its own keys", "Meaning"], rows)


def templates():
    renderer, rows = Renderer(dialect_for(None)), []
    for file, path in shipped_templates().items():
        about = FIRST_SENTENCE.match(path.read_text(encoding="utf-8"))
        rows.append([f"`{path.stem}`", " ".join(about[1].split()), code(sorted(renderer.variables_of(file)))])
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(modtool.render.__path__, "modtool.render.")
    ]
    views = {
        kind for module in modules for kind in vars(module).values() if is_dataclass(kind) and isinstance(kind, type)
    }
    parts = sorted(
        [
            f"{kind.__module__.split('.')[-1]}: {kind.__name__.removesuffix('View')}",
            code(field.name for field in fields(kind)),
        ]
        for kind in views
        if kind.__name__.endswith(("View", "Words", "Thresholds"))
    )
    listing, holding = table(["Template", "What it is", "Variables"], rows), table(["Kind", "Attributes"], parts)
    return f"\n## The templates\n\n{listing}\n## What the variables hold\n\n{holding}"


def role_row(role):
    own = [ability for ability in abilities_of(Game(), Seat("", "", role=role.name)) if not ability.team_kill]
    texts = [role.text, *(ability.text for ability in own), *(modifier_named(name).text for name in role.modifiers)]
    verbs = [ability.verb + (f" ({ability.shots}-shot)" if ability.shots else "") for ability in own]
    return [code([role.name, *role.aliases]), role.team, code(verbs), " ".join(filter(None, texts))]


def roles():
    listed = table(["Role", "Team", "Verb", "Rules text"], map(role_row, shipped_roles().values()))
    modifiers = table(["Modifier", "Rules text"], ([code([m.name]), m.text] for m in shipped_modifiers().values()))
    rows = ([code([e.name]), str(e.targets), code(e.words), e.text] for e in effects().values())
    done = table(["Effect", "Targets", "Verbs understood", "Rules text"], rows)
    return f"\n## Roles\n\n{listed}\n## Modifiers\n\n{modifiers}\n## Effects\n\n{done}"


PAGES = {
    "roles.md": roles,
    "commands.md": commands,
    "settings.md": settings,
    "formats.md": events,
    "templates.md": templates,
}


def fresh(name):
    written = (ROOT / "docs" / name).read_text(encoding="utf-8")
    return written[: written.index(MARK)] + MARK + PAGES[name]()


if __name__ == "__main__":
    for page in PAGES:
        (ROOT / "docs" / page).write_text(fresh(page), encoding="utf-8", newline="\n")
