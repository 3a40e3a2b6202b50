"""Rules to start from. Each is a reading of one source, and is no legal advice."""

from typing import NamedTuple

from tables.players.cash_rules import CASH, OTHERS, Action, Window

CHECK_YOUR_LAW = "This is only a starting point. The house must check it against its own law."


class StartingRule(NamedTuple):
    action: Action
    # In whole units of its set's currency.
    figure: int
    window: Window
    at_least: bool = True
    methods: tuple[str, ...] = (CASH,)
    chips_only: bool = False
    days_to_file: int | None = None


class StartingSet(NamedTuple):
    code: str
    name: str
    currency: str
    rules: tuple[StartingRule, ...]
    in_short: str
    source: str


STARTING_SETS = {
    each.code: each
    for each in (
        StartingSet(
            "us",
            "United States",
            "USD",
            (
                StartingRule(Action.LOG, 3000, Window.DAY),
                StartingRule(Action.REPORT, 10_000, Window.DAY, at_least=False, days_to_file=15),
            ),
            "Logs cash from USD 3,000 in a gaming day, and reports more than USD 10,000 within 15 days.",
            "31 CFR 1021.311 for the report, and 31 CFR 1010.306(a)(1) for the 15 days. "
            "The log's figure is common practice, and is in neither.",
        ),
        StartingSet(
            "uk",
            "United Kingdom",
            "EUR",
            (StartingRule(Action.IDENTIFY, 2000, Window.HOURS_24, methods=(CASH, OTHERS), chips_only=True),),
            "Identifies at EUR 2,000 or more of chips bought or exchanged, by any method, in any 24 hours.",
            "The Money Laundering Regulations 2017 (SI 2017/692), regulation 27(5), as made. "
            "It adds up operations that appear linked, with no limit of time. 24 hours stand in for that.",
        ),
        StartingSet(
            "general",
            "General",
            "USD",
            (StartingRule(Action.IDENTIFY, 3000, Window.HOURS_24, methods=(CASH, OTHERS)),),
            "Identifies at USD 3,000 or more, by any method, in any 24 hours.",
            "The Financial Action Task Force's recommendation to casinos, at second hand: as quoted in "
            "“Anti-money laundering watchdog wants all casinos to set $3,000 threshold for players”, "
            "thedailypayoff.com. The 24 hours are not from it.",
        ),
    )
}
