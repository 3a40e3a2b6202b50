"""`pitbook rota`: a break list from a pit described in JSON."""

import json
from collections import Counter
from io import BytesIO
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click
from rich.cells import cell_len, set_cell_size

from casino.tabular import Choices, delimited
from office.cli.common import Stop, console, home_option, printable, progress
from office.cli.inputs import encoding_option, opened

if TYPE_CHECKING:
    from casino.planner import Pit, Plan

MAX_BYTES = 5 * 1024 * 1024
_EXAMPLE = """\b
FILE is JSON, or - for standard input. A range includes its start and not its end:
  {"slots": 24, "max_run": 3,
   "tables": [{"name": "AR1", "game": "roulette", "grade": 2, "open": [0, 24]}],
   "staff": [{"name": "301", "skills": {"roulette": 3}, "on": [0, 24], "barred": []}]}
"""


class _RotaCommand(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The limits are read only here, because importing the planner loads NumPy."""
        from casino.planner.documents import MAX_CELLS, MAX_SLOTS, MAX_STAFF, MAX_TABLES

        self.epilog = (
            f"{_EXAMPLE}\nLimits: {MAX_BYTES >> 20} MB, {MAX_SLOTS} slots, {MAX_TABLES:,} tables, "
            f"{MAX_STAFF:,} staff, and {MAX_CELLS:,} for slots times either. "
            "Exit status 1 means that a post is uncovered, or that a locked cell breaks a rule."
        )
        super().format_epilog(ctx, formatter)


@click.command(cls=_RotaCommand)
@click.argument("file")
@click.option("--afresh", is_flag=True, help="Keep only the past of a previous plan, and the locked cells.")
@click.option("--json", "as_data", is_flag=True, help="Print the plan as JSON.")
@encoding_option
@home_option
def rota(*, file: str, encoding: str, afresh: bool, as_data: bool) -> None:
    """Plan a break list."""
    from casino.planner import BadPit, Rule, plan
    from casino.planner.documents import as_json, read_pit

    try:
        request = read_pit(_load(file, encoding))
    except BadPit as fault:
        raise Stop(printable(str(fault))) from None
    for note in request.notes[:20]:
        progress(printable(note))
    found = plan(request.pit, request.previous, afresh=afresh)
    if as_data:
        click.echo(json.dumps(as_json(found, request.notes)))
    else:
        _show(request.pit, found)
    if found.uncovered or any(breach.rule is not Rule.RUSTY for breach in found.breaches):
        raise SystemExit(1)


def _load(name: str, encoding: str) -> Any:
    from casino.planner import BadPit

    with opened(name) as file:
        content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise Stop(printable(f"{name} is over {MAX_BYTES >> 20} MB, which is too much for a pit."))
        source = BytesIO(content)
        blocks = delimited.text_blocks(
            source, Choices(encoding=encoding).encoding or delimited.encoding_of(source), MAX_BYTES
        )
        document = "\n".join(blocks)
    try:
        return json.loads(document, object_pairs_hook=_each_key_once)
    except json.JSONDecodeError as fault:
        place = f"line {fault.lineno}, column {fault.colno}" if content.strip() else "it is empty"
        raise Stop(
            printable(f"{name} is not JSON ({place}): {fault.msg}. See pitbook rota --help.")
        ) from None
    except BadPit:
        raise
    except (ValueError, RecursionError):
        raise Stop(printable(f"{name} is nested too deeply, or holds too long a number.")) from None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    from casino.planner import BadPit

    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise BadPit(f"“{key[:40]}” is given twice in one object. Keep one.")
    return found


def _show(pit: "Pit", found: "Plan") -> None:
    out = console()
    lines = [*_grid(pit, found, out.width), *_findings(found)]
    out.file.write("".join(f"{printable(line).rstrip()}\n" for line in lines))


def _grid(pit: "Pit", found: "Plan", width: int) -> list[str]:
    """In blocks of slots, each as wide as the screen."""
    from casino.planner import BREAK, OFF

    marks = {BREAK: "-", OFF: ""}
    rows = [["Slot", *map(str, range(pit.slots)), "Breaks"]]
    for name, row in found.rows.items():
        rows.append([name, *(marks.get(cell, cell) for cell in row), str(row.count(BREAK))])
    sizes = [max(map(cell_len, column)) + 2 for column in zip(*rows, strict=True)]
    blocks: list[list[int]] = [[0]]
    for column in range(1, len(sizes)):
        if len(blocks[-1]) > 1 and sum(sizes[each] for each in [*blocks[-1], column]) > width:
            blocks.append([0])
        blocks[-1].append(column)
    return [
        line
        for block in blocks
        for line in (*("".join(set_cell_size(row[at], sizes[at]) for at in block) for row in rows), "")
    ]


def _findings(found: "Plan") -> list[str]:
    lines = ["A dash is a break, and a blank is off duty."]
    if found.changes:
        people = {change.person for change in found.changes}
        lines.append(f"Cells changed: {len(found.changes):,}. People moved: {len(people):,}.")
    lines += [f"Slot {breach.slot}: {breach.text}" for breach in found.breaches]
    lines += [f"Slot {m.slot}: {m.person} moves from {m.was} to {m.to}. {m.why}" for m in found.moves]
    if not found.uncovered:
        return [*lines, "Every open table is covered."]
    lines.append(f"Uncovered: {len(found.uncovered):,}")
    by_post = sorted(found.uncovered, key=lambda gap: gap.post)
    for (post, why, remedies), gaps in groupby(by_post, key=lambda gap: (gap.post, gap.why, gap.remedies)):
        lines += [f"  {post}, {_slots([gap.slot for gap in gaps])}: {why}"]
        lines += [f"    Any one of: {' '.join(remedies)}"]
    return lines


def _slots(slots: list[int]) -> str:
    runs = [[s for _, s in run] for _, run in groupby(enumerate(slots), key=lambda pair: pair[1] - pair[0])]
    spans = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"slot{'s' * (len(slots) > 1)} {spans}"
