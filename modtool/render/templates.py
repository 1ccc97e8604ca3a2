"""Runs the Jinja templates, sandboxed. Every value put into one is escaped for the forum's dialect."""

import re
import traceback
from collections.abc import Callable, Generator, Iterable, Sized
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from jinja2 import (
    BaseLoader,
    ChainableUndefined,
    Environment,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
    Undefined,
    meta,
    nodes,
)
from jinja2.bccache import Bucket, BytecodeCache
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, Macro

from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.render.dialects import Dialect, printable, safe_url
from modtool.render.live import LiveView
from modtool.render.marked import Marked
from modtool.render.names import action_words, in_words, role_words
from modtool.render.template_limits import MAX_OUTPUT, LimitedSandbox, Runaway

_WHATEVER_THE_VALUES = (Runaway, TemplateSyntaxError, SecurityError, RecursionError, SyntaxError)
_MISWRITTEN = "Something in braces is mistyped here, or lacks its other half, as {{ needs }} and {% if %} {% endif %}."
_OPTIONS: dict[str, Any] = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}

# A line that starts with {+} continues the line before it. Which line that is depends on the conditions between them,
# so the sign travels through Jinja as a control character, which `printable` keeps out of players' text.
_CONTINUATION_SIGN = re.compile(r"^[ \t]*\{\+\}", re.MULTILINE)
_CONTINUATION = "\x01"

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel has the templates inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


@cache
def shipped_templates() -> dict[str, Path]:
    """Gives each shipped template by its file's name. They lie in folders by stage, and overrides lie flat."""
    return {path.name: path for path in sorted(SHIPPED.glob("*/*.j2"), key=lambda path: path.name)}


class TeamName(str):
    """A team's name. A table in a moderator's template that lacks it gives its entry for the mafia."""


class TemplateMistake(ModtoolError):
    def __init__(self, file: str | None, line: int | None, reason: str | None) -> None:
        super().__init__(f"{file}, line {line}: {reason}\nMend the template, or delete it to use the shipped one.")
        self.file, self.line, self.reason = file or "", line, reason


class Renderer:
    """Fills in templates. One in `folder`, which is the game file's, or in its templates/ overrides the shipped one."""

    def __init__(
        self, dialect: Dialect, folder: Path | None = None, story: str | None = None, live: LiveView | None = None
    ) -> None:
        self.dialect, self._story = dialect, story
        self._escape = lru_cache(maxsize=1024)(dialect.escape)  # the same names come up on every line
        self._loader = _TemplateLoader([folder / "templates", folder] if folder else [], dialect)
        self._forum = _ForumSandbox(loader=self._loader, finalize=self._escaped, **_OPTIONS)
        self._forum.bytecode_cache = _compiled_for(dialect)
        self._forum.filters.update(self._filters())
        self._forum.globals.update(story=self._narration, term=self.term, live=live, has_links=dialect.format != "text")
        self._web = LimitedSandbox(loader=self._loader, autoescape=True, bytecode_cache=_compiled_for(None), **_OPTIONS)

    def render(self, name: str, /, **view: Any) -> Marked:
        """Fills in NAME.FORMAT.j2 where there is one, and otherwise NAME.j2, which suits every dialect."""
        self._forum.turns = 0
        return Marked(self.part(name, **view) + "\n")

    def part(self, name: str, /, **view: Any) -> Marked:
        """Fills in a template that is a piece of another text. The result has no line end."""
        return Marked(self._run(self._forum, [f"{name}.{self.dialect.format}.j2", f"{name}.j2"], view))

    def term(self, kind: str, value: object = None) -> Marked:
        """Gives the words that terms.j2 has for a value."""
        return self.part("terms", kind=kind, value=value)

    def page(self, name: str, /, **view: Any) -> str:
        """Fills in NAME.html.j2, a web page."""
        self._web.turns = 0
        return self._run(self._web, [f"{name}.html.j2"], view) + "\n"

    def link(self, text: Any, url: str | None) -> Marked:
        """Makes a link of the text, unless `url` is no web address."""
        address, escaped = safe_url(url), self._escaped(text)
        return Marked(self.dialect.link(escaped, address) if address else escaped)

    def listed(self, items: Iterable[Any], last: str = "and") -> Marked:
        *others, final = [self._escaped(item) for item in ([items] if isinstance(items, str) else items)] or [""]
        return Marked(f"{', '.join(others)} {last} {final}" if others else final)

    def look_first_in(self, folder: Path) -> set[str]:
        """Prefers the drafts in a folder. The set that it returns grows by the path of each template that is used."""
        self._loader.folders.insert(0, folder)
        return self._loader.loaded

    def try_without_values(self, file: str) -> None:
        """Raises at the mistakes that a template makes whatever it is given."""
        self._forum.undefined = ChainableUndefined
        try:
            self._run(self._forum, [file], {})
        except TemplateMistake as mistake:
            if isinstance(mistake.__context__, _WHATEVER_THE_VALUES):
                raise
        finally:
            self._forum.undefined = StrictUndefined
        for one in self.parsed(file).find_all(nodes.Filter):  # under a condition, Jinja looks only once it holds
            if one.name not in self._forum.filters:
                path = self._loader.get_source(self._forum, file)[1]
                raise TemplateMistake(path, one.lineno, f'There is no filter called "{one.name}".')

    def parsed(self, file: str) -> nodes.Template:
        return self._forum.parse(self._loader.get_source(self._forum, file)[0])

    def variables_of(self, file: str) -> set[str]:
        """Gives the names of the values that a template must be handed."""
        tree = self.parsed(file)
        assigned = [one.target for one in tree.find_all(nodes.Assign)] + [
            one.target for one in tree.find_all(nodes.AssignBlock)
        ]
        own = {name.name for one in assigned for name in (one, *one.find_all(nodes.Name)) if type(name) is nodes.Name}
        return meta.find_undeclared_variables(tree) - own - {macro.name for macro in tree.find_all(nodes.Macro)}

    def outline(self, file: str) -> str:
        """Gives every sentence of a template, whatever its condition, with each blank's name in capitals."""
        return _tidied(_outline(self.parsed(file)))

    def _run(self, environment: LimitedSandbox, names: list[str], view: dict[str, Any]) -> str:
        try:
            template = environment.select_template(names)
            return _tidied(_within_limit(cast("Generator[str, None, None]", template.generate(view))))
        except ModtoolError:
            raise
        except TemplateSyntaxError as error:
            raise TemplateMistake(error.filename, error.lineno, f"{_MISWRITTEN} ({error.message})") from None
        except Exception as error:  # a template is the moderator's code, and can raise anything
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in self._loader.loaded]
            if not frames and isinstance(error, RecursionError | SyntaxError):
                raise TemplateMistake(names[-1], 1, "it is nested too deeply.") from None
            if not frames:
                raise
            message = str(error) if isinstance(error, Runaway) else f"This line cannot be filled in. ({error})"
            message = f"there is no template {error}" if isinstance(error, TemplateNotFound) else message
            raise TemplateMistake(frames[-1].filename, frames[-1].lineno, message) from None

    def _narration(self, moment: str | None) -> Marked:
        """Gives the story's sentence for this moment, with a leading space, or nothing if it has none."""
        told = self.part(f"story-{self._story}", moment=moment).strip() if self._story else ""
        return Marked(f" {self.dialect.italic.format(text=told)}" if told else "")

    def _escaped(self, value: Any) -> str:
        if isinstance(value, Marked):
            return value
        return "" if value is None else self._escape(str(value))

    def _filters(self) -> dict[str, Callable[..., Any]]:
        dialect, escaped = self.dialect, self._escaped

        def join(items: Iterable[Any], between: str = "", attribute: str | None = None) -> Marked:
            return Marked(between.join(escaped(self._forum.getitem(i, attribute) if attribute else i) for i in items))

        def counted(items: Sized, out_of: int | None = None) -> Marked:
            return Marked(escaped(f"({len(items)}/{out_of})" if out_of else f"({len(items)})"))

        return {
            "bold": lambda text: Marked(dialect.bold.format(text=escaped(text))),
            "italic": lambda text: Marked(dialect.italic.format(text=escaped(text))),
            "colour": lambda text, colour: Marked(dialect.colour.format(text=escaped(text), colour=colour)),
            "spoiler": lambda text: Marked(dialect.spoiler.format(text=escaped(text))),
            "bracketed": lambda number: Marked(escaped(f"({number})")),  # "8)" is a smiley on some forums
            "counted": counted,
            "link": self.link,
            "numbered": lambda word, it: self.link(f"{word} {it.number}", it.url),
            "join": join,
            "listed": self.listed,
            "as_role": lambda codes: self.listed(in_words(codes, role_words)),
            "as_action": lambda codes: self.listed(in_words(codes, action_words)),
            "safe": Marked,
        }


def _tidied(text: str) -> str:
    return printable(text.replace("\n" + _CONTINUATION, "")).strip("\n")


def _outline(node: nodes.Node) -> str:
    if isinstance(node, nodes.TemplateData):
        return node.data
    if isinstance(node, nodes.Const):
        return str(node.value)
    if isinstance(node, nodes.Name | nodes.Getattr):
        return (node.name if isinstance(node, nodes.Name) else node.attr).upper()
    if isinstance(node, nodes.Dict):
        return "\n".join(_outline(pair.value) for pair in node.items)
    if isinstance(node, nodes.Include):
        return "…\n"
    parts = map(_outline, node.iter_child_nodes(only=("body", "elif_", "else_", "nodes", "node", "expr1", "left")))
    return "" if isinstance(node, nodes.Assign | nodes.Macro) else "".join(parts)


def _within_limit(pieces: Generator[str, None, None]) -> str:
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        size += len(piece)
        if size > MAX_OUTPUT:
            pieces.throw(Runaway())  # from inside the template, so that the error has a line
    return "".join(kept)


class _ForumSandbox(LimitedSandbox):
    def concat(self, pieces: Iterable[str]) -> str:
        """Joins the output of a macro or a {% set %} block, which was escaped piece by piece."""
        return Marked(super().concat(pieces))

    def getitem(self, table: Any, key: Any) -> Any:
        is_lacking = isinstance(key, TeamName) and isinstance(table, dict) and key not in table
        return super().getitem(table, "mafia" if is_lacking else key)

    def call(self, context: Context, callee: Any, /, *arguments: Any, **named: Any) -> Any:
        result = super().call(context, callee, *arguments, **named)
        return Marked(result) if isinstance(callee, Macro) and not isinstance(result, Undefined) else result


class CompiledTemplates(BytecodeCache):
    """Keeps compiled templates in memory, since compiling takes far longer than rendering. Jinja sees an edit."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


@lru_cache(maxsize=16)
def _compiled_for(dialect: Dialect | None) -> CompiledTemplates:
    """Gives a dialect's own cache, since its markup is worked into the code. None stands for web pages."""
    return CompiledTemplates()


class _TemplateLoader(BaseLoader):
    def __init__(self, folders: list[Path], dialect: Dialect) -> None:
        self.folders = folders
        self._bold_on, self._bold_off = dialect.bold.split("{text}")
        self.loaded: set[str] = set()

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        # Only templates by plain name: an include must not reach the game file.
        if template.endswith(".j2") and not any(mark in template for mark in "/\\:"):
            for path in (*(folder / template for folder in self.folders), shipped_templates().get(template)):
                if path and path.is_file():
                    self.loaded.add(str(path))
                    source = _CONTINUATION_SIGN.sub(_CONTINUATION, read_text(path))
                    return source.replace("{b}", self._bold_on).replace("{/b}", self._bold_off), str(path), None
        raise TemplateNotFound(template)
