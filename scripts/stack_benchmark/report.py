"""What the groups share: their sizes, Markdown tables, and bounds on counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Sizes:
    events: int
    rounds: int
    earlier_jar: Path | None


@dataclass
class Bounds:
    """Each check returns its figure as a table's cell, and remembers it if it is out of bounds."""

    broken: list[str] = field(default_factory=list)

    def exactly(self, what: str, found: float, expected: float) -> str:
        return self._cell(what, found, found == expected, f"exactly {figure(expected)}")

    def at_most(self, what: str, found: float, most: float) -> str:
        return self._cell(what, found, found <= most, f"at most {figure(most)}")

    def _cell(self, what: str, found: float, holds: bool, bound: str) -> str:
        if not holds:
            self.broken.append(f"{what}: expected {bound}, found {figure(found)}")
        return f"{figure(found)} ({bound}{'' if holds else ': BROKEN'})"


def figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3g}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    print(f"\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        cells = (cell if isinstance(cell, str) else figure(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def side_by_side(title: str, columns: dict[str, dict[str, str | float]]) -> None:
    names = next(iter(columns.values()))
    table([title, *columns], ([name, *(each[name] for each in columns.values())] for name in names))
