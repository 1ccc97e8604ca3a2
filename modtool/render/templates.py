"""Runs the Jinja templates, sandboxed. Every value put into one is escaped for the forum's dialect."""

import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, StrictUndefined, TemplateNotFound, TemplateSyntaxError, Undefined
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment

from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.render.dialects import Dialect, printable, safe_url

MAX_OUTPUT = 20_000_000

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel has the templates inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


class Marked(str):
    """Text that is already in the dialect, and must not be escaped again."""


class Renderer:
    """`folder` is the game file's; a template in it, or in its templates/, overrides the shipped one."""

    def __init__(self, dialect: Dialect, folder: Path | None = None, story: str | None = None) -> None:
        self.dialect, self._story = dialect, story
        self._loader = _Loader([*([folder / "templates", folder] if folder else []), SHIPPED])
        options: dict[str, Any] = {
            "loader": self._loader,
            "undefined": StrictUndefined,
            "trim_blocks": True,
            "lstrip_blocks": True,
        }
        self._forum = _Sandbox(finalize=self._escaped, **options)
        self._forum.filters.update(self._filters())
        self._forum.globals["story"] = self._narration
        self._web = ImmutableSandboxedEnvironment(autoescape=True, **options)

    def render(self, name: str, /, **view: Any) -> Marked:
        """NAME.FORMAT.j2 where there is one, else NAME.j2, which suits every dialect through the filters."""
        return Marked(self._run(self._forum, [f"{name}.{self.dialect.format}.j2", f"{name}.j2"], view))

    def page(self, name: str, /, **view: Any) -> str:
        """NAME.html.j2, a web page."""
        return self._run(self._web, [f"{name}.html.j2"], view)

    def _run(self, environment: Environment, names: list[str], view: dict[str, Any]) -> str:
        try:
            pieces, size = [], 0
            for piece in environment.select_template(names).generate(view):
                pieces.append(piece)
                if (size := size + len(piece) + 1) > MAX_OUTPUT:
                    raise ModtoolError(f"{names[-1]} makes over {MAX_OUTPUT:,} characters. Look for a runaway loop.")
            return printable("".join(pieces)).strip("\n") + "\n"
        except ModtoolError:
            raise
        except TemplateSyntaxError as error:
            raise _mistake(error.filename, error.lineno, error.message) from None
        except Exception as error:  # a template is the moderator's code, and can raise anything
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in self._loader.loaded]
            if not frames:
                raise
            message = f"there is no template {error}" if isinstance(error, TemplateNotFound) else str(error)
            raise _mistake(frames[-1].filename, frames[-1].lineno, message) from None

    def _narration(self, moment: str | None) -> Marked:
        """The story's sentence for this moment, with a leading space; empty where it has none."""
        told = self.render(f"story-{self._story}", moment=moment).strip() if self._story else ""
        return Marked(f" {self.dialect.italic(told)}" if told else "")

    def _escaped(self, value: Any) -> str:
        return value if isinstance(value, Marked) else "" if value is None else self.dialect.escape(str(value))

    def _filters(self) -> dict[str, Callable[..., Any]]:
        dialect, escaped = self.dialect, self._escaped

        def link(text: Any, url: str | None) -> Marked:
            address = safe_url(url)
            return Marked(dialect.link(escaped(text), address) if address else escaped(text))

        def join(items: Iterable[Any], between: str = "", attribute: str | None = None) -> Marked:
            return Marked(between.join(escaped(self._forum.getitem(i, attribute) if attribute else i) for i in items))

        def listed(items: Iterable[Any], last: str = "and") -> Marked:
            *others, final = [escaped(item) for item in items] or [""]
            return Marked(f"{', '.join(others)} {last} {final}" if others else final)

        return {
            "bold": lambda text: Marked(dialect.bold(escaped(text))),
            "italic": lambda text: Marked(dialect.italic(escaped(text))),
            "colour": lambda text, colour: Marked(dialect.colour(escaped(text), colour)),
            "spoiler": lambda text: Marked(dialect.spoiler(escaped(text))),
            "bracketed": lambda number: Marked(escaped(f"({number})")),  # "8)" is a smiley on some forums
            "link": link,
            "join": join,
            "listed": listed,
            "safe": Marked,
        }


def _mistake(file: str | None, line: int | None, message: str | None) -> ModtoolError:
    return ModtoolError(f"{file}, line {line}: {message}\nMend the template, or delete it to use the shipped one.")


class _Sandbox(ImmutableSandboxedEnvironment):
    # What a macro or a {% set %} block puts together was escaped piece by piece.
    concat = staticmethod(lambda pieces: Marked("".join(pieces)))

    def call(self, context: Context, callee: Any, /, *arguments: Any, **named: Any) -> Any:
        result = super().call(context, callee, *arguments, **named)
        return Marked(result) if isinstance(callee, Macro) and not isinstance(result, Undefined) else result


class _Loader(BaseLoader):
    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self.loaded: set[str] = set()

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        # Only templates by plain name: an include must not reach the game file.
        if template.endswith(".j2") and not any(mark in template for mark in "/\\:"):
            for path in (folder / template for folder in self.folders):
                if path.is_file():
                    self.loaded.add(str(path))
                    return read_text(path), str(path), None
        raise TemplateNotFound(template)
