"""Finds a template's mistakes without a game, so also those in a sentence that no text has needed yet."""

import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import nodes

from modtool.errors import did_you_mean
from modtool.files import read_text
from modtool.render.dialects import dialect_for
from modtool.render.templates import Renderer, TemplateMistake, shipped_templates

_OTHER_KINDS = "else"


def check_template(path: Path, folder: Path) -> None:
    """Raises at the first mistake. `folder` is the game file's, whose templates may include this one."""
    own = _plain(folder)
    own.look_first_in(path.parent)
    own.try_without_values(path.name)
    file = next((one for one in (path.name, f"{path.name.split('.')[0]}.j2") if one in shipped_templates()), None)
    if file is None:  # a part that only the moderator's own templates include
        return
    tree, usual = own.parsed(path.name), {(kind, name.name) for kind, name in _uses(_plain().parsed(file))}
    optional = {one.node for one in tree.find_all((nodes.Test, nodes.Filter)) if one.name in ("defined", "default")}
    asked = own.variables_of(path.name) - {one.name for one in optional if isinstance(one, nodes.Name)}
    always, sometimes = _listed(file)
    always |= _handed_down(file, own)
    for kind, name in _uses(tree):
        given = always | {value for value in sometimes if {(kind, value), ("", value)} & usual}
        if name.name in asked - given:
            reason = f'This text has no value called "{name.name}".{did_you_mean(name.name, given)}'
            raise TemplateMistake(str(path), name.lineno, f"{reason} It has: {', '.join(sorted(given)) or 'none'}.")


def _listed(file: str) -> tuple[set[str], set[str]]:
    """The values that a shipped template's first comment lists: those of every text, and those of some kinds."""
    comment = " ".join(read_text(shipped_templates()[file]).partition("#}")[0].partition("Variables:")[2].split())
    listing = re.split(r"\.(?!\w)|, which", re.sub(r" \([^()]*\)", "", comment))[0]
    always, sometimes = (set(re.findall(r"(\S+?)(?:,| and |$)", part)) for part in listing.partition("some kinds")[::2])
    parts = {name for name in always if name.endswith(".j2")}
    of_parts = {name for part in parts for name in _listed(part)[0] - _named_in(file, _plain())}
    return always - parts - {"none", "for"} | of_parts, sometimes


def _plain(folder: Path | None = None) -> Renderer:
    return Renderer(dialect_for(None, "text"), folder)


def _named_in(file: str, renderer: Renderer) -> set[str]:
    return {name.name for name in renderer.parsed(file).find_all(nodes.Name) if name.ctx != "load"}


def _handed_down(file: str, renderer: Renderer) -> set[str]:
    """The values of the templates that include this one, and those that they name themselves."""
    values = set()
    for outer, path in shipped_templates().items():
        if f'include "{file}"' in read_text(path):
            values |= _named_in(outer, renderer) | _listed(outer)[0] | _handed_down(outer, renderer)
    return values


def _uses(node: nodes.Node, kinds: tuple[str, ...] = ("",)) -> Iterator[tuple[str, nodes.Name]]:
    """Each name that is read, with each kind of text whose branch it stands in, or "" if that is no kind's own."""
    if isinstance(node, nodes.Name) and node.ctx == "load":
        yield from ((kind, node) for kind in kinds)
    tests = (node.test, *node.test.find_all(nodes.Compare)) if isinstance(node, nodes.If) else ()
    of_kind = (one.ops[0] for one in tests if isinstance(one, nodes.Compare) and one.expr == nodes.Name("kind", "load"))
    inner = tuple(word.value for one in of_kind if one.op in ("eq", "in") for word in one.find_all(nodes.Const))
    for child in node.iter_child_nodes(exclude=("elif_", "else_")):
        yield from _uses(child, inner or kinds)
    for child in node.iter_child_nodes(only=("elif_", "else_")):
        yield from _uses(child, (_OTHER_KINDS,) if inner and kinds == ("",) else kinds)
