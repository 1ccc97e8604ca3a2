"""Stopping a template that runs away. Jinja's sandbox keeps a template from files, but not from time or memory."""

import re
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import wraps
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

MAX_OUTPUT = 20_000_000  # characters
MAX_TURNS = 2_000_000  # of all its loops together

_TURNS_A_CALL = 5
_CHARACTERS_A_TURN = 100
_MAX_WIDTH = 100_000
_HUGE_WIDTH = re.compile(r"[%:][^%{}\s]{0,3}\d{7}")  # as in "%9999999d"
_PADDING = ("center", "ljust", "rjust", "zfill", "expandtabs", "indent", "batch", "slice", "format", "to_bytes")


class Runaway(Exception):
    def __init__(self) -> None:
        super().__init__("the template repeats too often, or makes too long a text. Look for a runaway loop.")


class _MeteringGenerator(CodeGenerator):
    """Compiles a template so that its loops and each `~` are metered. Jinja has no hook for them."""

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        meter = nodes.EnvironmentAttribute("metered_loop")
        node.iter = nodes.Call(meter, [node.iter], [], None, None).set_lineno(node.lineno)
        node.iter.set_environment(self.environment)
        super().visit_For(node, frame)

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        self.write("environment.metered(")
        super().visit_Concat(node, frame)
        self.write(")")


class LimitedSandbox(ImmutableSandboxedEnvironment):
    code_generator_class = _MeteringGenerator
    intercepted_binops = frozenset(["*", "**", "+", "%"])
    turns = 0

    def __init__(self, **options: Any) -> None:
        super().__init__(optimized=False, **options)
        del self.globals["lipsum"]
        self.filters.update({name: _with_sane_widths(self.filters[name]) for name in _PADDING if name in self.filters})

    def spend(self, turns: int) -> None:
        self.turns += turns
        if self.turns > MAX_TURNS:
            raise Runaway

    def metered(self, value: Any) -> Any:
        self.spend(len(value) // _CHARACTERS_A_TURN if isinstance(value, str | list | tuple) else 0)
        return value

    def metered_loop(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.spend(1)
            yield item

    def concat(self, pieces: Iterable[str]) -> str:
        return "".join(map(self.metered, pieces))

    def call(self, context: Context, callee: Any, /, *arguments: Any, **named: Any) -> Any:
        if callee == self.metered_loop:
            return callee(*arguments)
        self.spend(_TURNS_A_CALL)
        if getattr(callee, "__name__", None) in _PADDING:
            _require_sane_widths(*arguments, *named.values())
        return self.metered(super().call(context, callee, *arguments, **named))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "%" and isinstance(left, str):
            _require_sane_widths(left)
        elif _size_of_result(operator, left, right) > MAX_OUTPUT:
            raise Runaway
        return self.metered(super().call_binop(context, operator, left, right))


def _size_of_result(operator: str, left: Any, right: Any) -> int:
    if isinstance(left, int) and isinstance(right, int):
        bits = left.bit_length() * abs(right) if operator == "**" else left.bit_length() + right.bit_length()
        return bits * 1000  # sums on huge numbers are slow long before they are large
    for repeated, times in ((left, right), (right, left)):
        if operator == "*" and isinstance(repeated, Sized) and isinstance(times, int):
            return len(repeated) * times
    return 0


def _require_sane_widths(*values: Any) -> None:
    for value in values:
        if (isinstance(value, int) and value > _MAX_WIDTH) or (isinstance(value, str) and _HUGE_WIDTH.search(value)):
            raise Runaway


def _with_sane_widths(padding: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(padding)
    def checked(value: Any, *arguments: Any, **named: Any) -> Any:
        _require_sane_widths(*arguments, *named.values())
        return padding(value, *arguments, **named)

    return checked
