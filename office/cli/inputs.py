"""For the commands that read a file: choosing a game, opening the file, its options and its preview."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import IO, Any

import click
from rich.cells import cell_len, set_cell_size

from casino.rules import games
from casino.tabular import Choices, Report, Unusable
from casino.tabular.layouts import OPTIONS
from casino.tabular.report import how_read, label, names_in
from office.cli.common import Stop, option_for, printable

MAX_GAME_BYTES = 64 * 1024
GAME_HELP = f"One of {', '.join(games.GAMES)}, or a .json file with a changed game."
encoding_option = click.option("--encoding", metavar="NAME", default="", help="A text file's, like cp1251.")
preview_option = click.option("--preview", is_flag=True, help="Only say how the file is read.")


def choose_game(name: str) -> games.Game:
    try:
        return _changed_game(Path(name)) if name.lower().endswith(".json") else games.game_named(name)
    except ValueError as fault:
        raise Stop(printable(str(fault))) from None


def _changed_game(path: Path) -> games.Game:
    """A whole game, or `{"based_on": "roulette"}` with the fields that differ."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_GAME_BYTES + 1)
    except OSError as error:
        raise Stop(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_GAME_BYTES:
        raise Stop(f"{path} is over {MAX_GAME_BYTES // 1024} KB, which is too much for a game.")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as fault:
        raise Stop(f"{path} is not JSON: {fault}.") from None
    if not isinstance(fields, dict):
        raise Stop(f'{path} must hold an object, like {{"based_on": "roulette", "straight": 34}}.')
    if "based_on" in fields:
        base = games.game_named(str(fields.pop("based_on")))
        fields = games.to_dict(base) | {"name": path.stem, "title": f"{base.title}, changed"} | fields
    return games.from_dict(fields)


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    """A log, or standard input for `-`. Whatever refuses the log inside the block stops the command."""
    try:
        file = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise Stop(printable(f"{name} cannot be read: {error.strerror}.")) from None
    try:
        with file:
            yield file
    except Unusable as refusal:
        advice = refusal.choice and f" Use {option_for(refusal.choice)}."
        raise Stop(printable(f"{refusal}{advice}")) from None


def _one_of(name: str, help_text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.Choice([word.replace("_", "-") for word in OPTIONS[name]], case_sensitive=False)
    return click.option(option_for(name), type=kind, metavar="|".join(kind.choices[:2]), help=help_text)


_OPTIONS = (
    click.option("--sheet", metavar="NAME", default="", help="The one to read, in a workbook with several."),
    encoding_option,
    click.option("--header-row", type=click.IntRange(0, 1_000), metavar="N", help="0 if there is no header."),
    click.option(
        "--columns",
        "--column",
        multiple=True,
        metavar="NAME=HEADING",
        help="Which column is which, like stake=Einsatz, stake=D or ignore=Notes. Repeat it.",
    ),
    _one_of("decimal_mark", "For amounts such as 1,250, which can be read in two ways."),
    _one_of("date_order", "For dates such as 03/04/2026."),
    _one_of("hidden_rows", "For a workbook that has some."),
    _one_of("sum_rows", "For rows that name nothing and equal the sum of their neighbours."),
)


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and gives the command all of them as `choices`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        chosen = {each.name: given.pop(each.name) for each in fields(Choices)}
        chosen |= {name: (chosen[name] or "").replace("-", "_") for name in OPTIONS}
        try:
            choices = Choices(**chosen)
        except Unusable as refusal:
            raise Stop(printable(f"{option_for(refusal.choice)}: {refusal}")) from None
        command(choices=choices, **given)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered


def show_preview(report: Report, read: Callable[[], object], *, as_json: bool) -> None:
    """A file that would be refused is shown as far as it was read, and is then refused."""
    try:
        read()
    except Unusable as refusal:
        report.stop(refusal)
        _show(report, is_ready=False, as_json=as_json)
        raise
    _show(report, is_ready=True, as_json=as_json)
    advise(report)


def advise(report: Report) -> None:
    """For a log, whose unreadable rows do not refuse it."""
    for name in report.needs:
        click.echo(f"For the rows that ask for the {label(name).lower()}, use {option_for(name)}.", err=True)


def _show(report: Report, *, is_ready: bool, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"ready": is_ready, "file": report.as_json()}))
        return
    counts = f"Rows: {report.used:,} used, {report.rows_left_out:,} left out, {report.refused:,} refused."
    parts = [
        _aligned(how_read(report)),
        _table([_column(each) for each in report.columns]),
        _table(report.rows),
        [counts] if report.used or report.left_out or report.refused else [],
        _table(report.totals, "Totals"),
        # Those that refuse the file follow, as its error.
        [*report.remarks, *(report.problems if is_ready else ())],
    ]
    if text := "\n\n".join("\n".join(map(printable, lines)) for lines in parts if lines):
        click.echo(text)


def _column(column: Mapping[str, str]) -> dict[str, str]:
    texts = {name: column[name] for name in ("heading", "example")}
    return {"column": column["letter"], **texts, "read_as": column["name"] or "-"}


def _table(rows: Sequence[Mapping[str, Any]], title: str = "") -> list[str]:
    if not (names := names_in(rows)):
        return []
    cells = [[str(row.get(name, ""))[:120] for name in names] for row in rows]
    lines = _aligned([list(map(label, names)), *cells])
    return [title, *lines] if title else lines


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    sizes = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(set_cell_size, row, sizes)).rstrip() for row in rows]
