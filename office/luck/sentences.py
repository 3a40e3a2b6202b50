"""A finding in one plain sentence, and what it rests on."""

import math

from django.utils.translation import ngettext

from casino.chance import luck
from casino.chance.luck import Verdict
from casino.house.models import Currency
from office.luck.queries import BETS, HISTORY, RATINGS, DealerFinding, Finding

LABELS = {
    Verdict.TOO_LITTLE: "Too little play to tell",
    Verdict.WITHIN: "Within chance",
    Verdict.ABOVE: "Above the band",
    Verdict.BELOW: "Below the band",
    Verdict.REVIEW: "Review the records",
}
BASES = {BETS: "recorded bets", RATINGS: "ratings", HISTORY: "their own history"}


def rounded(minor: float, currency: Currency) -> str:
    """To three figures, since a band is no more exact than that."""
    whole = minor / 10**currency.decimals
    digits = 2 - math.floor(math.log10(abs(whole))) if abs(whole) >= 100 else 0
    return currency.face(int(round(whole, digits)) * 10**currency.decimals)


def sentence(finding: Finding, tested: int) -> str:
    spread, currency = finding.spread, finding.currency
    if spread is None:
        return f"Too little play to tell whether the result of {finding.name} is luck."
    result = (
        f"{finding.name} {'lost' if finding.win < 0 else 'won'} {currency} {currency.face(abs(finding.win))}"
    )
    low, high = (rounded(edge, currency) for edge in spread.band(luck.SHARE))
    band = f"the {low} to {high} that chance allows"
    among = f"with {tested} results tested, one this low" if tested > 1 else "a result this low"
    endings = {
        Verdict.WITHIN: f"within {band}.",
        Verdict.ABOVE: f"above {band}: good luck, or weak play.",
        Verdict.BELOW: f"below {band}, but {among} can still be bad luck.",
        Verdict.REVIEW: f"far below {band}. That is unlikely to be luck, so review its records.",
    }
    return f"{result}, {endings[finding.verdict]}"


def grounds(finding: Finding) -> str:
    """Which basis was used or, if none was, what is lacking."""
    text = _of_game(finding) if finding.table is None else _of_table(finding)
    if finding.left_out:
        why = (
            "not yet counted"
            if HISTORY in finding.bases or not finding.path
            else "not counted or not covered"
        )
        text += f" It leaves out {_days(finding.left_out)} {why}."
    return text + " Imported results are among them." * (finding.is_imported or finding.past_is_imported)


def _of_game(finding: Finding) -> str:
    if not finding.parts:
        return "None of its tables can be judged yet."
    if len(finding.parts) == 1:
        return f"From the days of {finding.parts[0].name} alone."
    tables = ", ".join(table.name for table in finding.parts)
    return f"From the days of {tables}, judged by {' or '.join(BASES[basis] for basis in finding.bases)}."


def _of_table(finding: Finding) -> str:
    days = _days(len(finding.days))
    if BETS in finding.bases:
        return f"From recorded bets: {finding.evidence:,} logged rounds on {days}."
    if RATINGS in finding.bases:
        return f"From players' ratings on {days}, and the swings of {finding.evidence} earlier rated days."
    if HISTORY in finding.bases:
        return f"From the table's own history: {days} against {finding.evidence} earlier ones."
    if len(finding.days) < luck.FEWEST_DAYS:
        return f"It takes {luck.FEWEST_DAYS} counted days, and {_there_are(len(finding.days))}."
    if finding.evidence >= luck.FEWEST_PAST_DAYS:
        return "Every earlier day held the same, so they say nothing of how results swing."
    return (
        f"Without logs or ratings of nearly all its play it takes {luck.FEWEST_PAST_DAYS} earlier days, "
        f"and {_there_are(finding.evidence)}."
    )


def dealer_sentence(finding: DealerFinding) -> str:
    return (
        f"Tables did worse on the {len(finding.days)} table-days that {finding.staff} dealt than on their "
        "other days, by more than luck explains. That may come from those days' players, or from anything "
        "else on those shifts."
    )


def _days(number: int) -> str:
    return ngettext("%d day", "%d days", number) % number


def _there_are(number: int) -> str:
    return ngettext("there is %s", "there are %s", number) % (number or "none")
