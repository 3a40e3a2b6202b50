import json

import click

from casino.chance import wheels
from casino.chance.wheel_odds import ALARM_AT
from casino.rounds.spins import Spins
from casino.tabular import Choices, Importer
from office.cli.audit_view import console
from office.cli.basics import home_option, printable
from office.cli.choices import preview_option, show_preview, with_choices
from office.cli.games import opened

BAR_WIDTH = 40


@click.command()
@click.argument("file")
@click.option("--pockets", type=click.Choice(["37", "38"]), default="37", help="38 for a double zero.")
@click.option("--table", metavar="NAME", default="", help="For a file with the spins of several tables.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@with_choices
@preview_option
@home_option
def wheel(*, file: str, pockets: str, table: str, as_json: bool, choices: Choices, preview: bool) -> None:
    """Test a list of winning numbers for bias. FILE may be - for standard input."""

    def read() -> Spins:
        spins = Spins(importer, int(pockets), table=table, for_00="For a double zero, use --pockets 38.")
        importer.report.check()
        return spins

    with opened(file) as source, Importer(source, choices) as importer:
        if preview:
            show_preview(importer.report, read, as_json=as_json)
            return
        spins = read()
    listed, tallied = (spins.numbers, []) if spins.in_order else ([], spins.numbers)
    found = wheels.check(listed, int(pockets), tallied=tallied)
    if as_json:
        click.echo(json.dumps(found.as_json() | {"file": importer.report.as_json()}))
    else:
        _show(found, importer.report.remarks)
    if found.biased:
        raise SystemExit(1)


def _show(found: wheels.Check, remarks: list[str]) -> None:
    out, most = console(), max(found.counts.values())
    out.print("Pockets in the order of the wheel", style="bold")
    for pocket, count in found.counts.items():
        bar = "█" * round(BAR_WIDTH * count / most)
        mark = " suspect" if pocket in found.suspects else ""
        out.print(f"{pocket:>3} {count:>{len(f'{most:,}') + 1},} {bar}{mark}", style="red" if mark else "")
    p_value = "too few spins for a p-value" if found.p_value is None else wheels.p_text(found.p_value)
    lines = {"Spins": f"{found.spins:,}", "Chi-square": f"{found.chi_square:,.2f}, {p_value}"}
    for label, hot in (("Hottest pocket", found.hottest), ("Hottest arc", found.arc)):
        if hot:
            judged = "within chance" if hot.within_chance else wheels.p_text(hot.p_value)
            lines[label] = f"{hot.name}: {hot.spins:,} against {hot.expected:,.0f} expected, {judged}"
    lines["Odds on bias"] = f"{found.odds_text}; the alarm is at {ALARM_AT} to 1"
    out.print()
    for label, text in lines.items():
        out.print(f"{label:<16}{text}", soft_wrap=True)
    out.print(f"\n{found.verdict}", style="bold", soft_wrap=True)
    for note in (*found.doubts, *remarks):
        out.print(printable(note), soft_wrap=True)
