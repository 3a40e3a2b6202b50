"""Planning a pit, afresh or against the plan that it had."""

from dataclasses import dataclass

from casino.planner.pit import BREAK, OFF, Pit, Rows
from casino.planner.rules import Breach, Rule, breaches, whole_rows, would_break
from casino.planner.shortfalls import Shortfall, shortfalls


@dataclass(frozen=True)
class Change:
    person: str
    slot: int
    was: str
    to: str


@dataclass(frozen=True)
class Plan:
    rows: dict[str, tuple[str, ...]]
    uncovered: tuple[Shortfall, ...]
    # Rules that a locked cell or the past forces it to break, and cautions.
    breaches: tuple[Breach, ...]
    # Against the previous plan.
    changes: tuple[Change, ...]
    # Each person with the slot from which they have no more work, first to go home first.
    finishing: tuple[tuple[str, int], ...]


def plan(pit: Pit, previous: Rows | None = None, *, afresh: bool = False) -> Plan:
    """`previous` gives the past, before `pit.now`. Its future is kept where possible, unless `afresh`."""
    old = whole_rows(pit, previous or {})
    rows = {name: row[: pit.now] + [OFF] * (pit.slots - pit.now) for name, row in old.items()}
    for slot in range(pit.now, pit.slots):
        for p in pit.staff:
            rows[p.name][slot] = pit.locked.get((p.name, slot), BREAK if slot in p.on else OFF)
        for post in pit.posts:
            if slot not in post.open:
                continue
            for p in sorted(
                pit.staff,
                key=lambda p: (afresh or old[p.name][slot] != post.name, -rows[p.name].count(BREAK)),
            ):
                wrong = (
                    would_break(pit, rows, p.name, slot, post.name) if rows[p.name][slot] == BREAK else None
                )
                if wrong is not None and all(b.rule in (Rule.RUSTY, Rule.STEADY) for b in wrong):
                    rows[p.name][slot] = post.name
                    break
    changes = [
        Change(name, slot, old[name][slot], cell)
        for name, row in rows.items()
        for slot, cell in enumerate(row)
        if previous and old[name][slot] != cell
    ]
    ends = {
        n: max((s + 1 for s, c in enumerate(r) if c not in (BREAK, OFF)), default=0) for n, r in rows.items()
    }
    return Plan(
        {name: tuple(row) for name, row in rows.items()},
        tuple(shortfalls(pit, rows)),
        tuple(breaches(pit, rows)),
        tuple(changes),
        tuple(sorted(ends.items(), key=lambda item: item[1])),
    )
