"""Files as people really keep them, each with its right answer, through the commands and the routes."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from casino.house.models import Staff
from office.cli import main
from surveillance.audit import tasks
from surveillance.audit.models import RoundLog
from tests.audit.desk import Desk
from tests.tabular.files import WORKBOOKS, Sheet, saved
from tests.tabular.readers import IVAN, LOG, RESULTS, ROTA, STAFF

CASES = Path(__file__).with_name("cases")
BEFORE = "EEHHHHHHH" + "E" * 22


def case(name):
    return (CASES / name).read_bytes()


def command(name, content, *options):
    game = ["--game", "roulette"] * (name == "audit" and "--game" not in options)
    return CliRunner().invoke(main, [name, "-", *game, *options], input=content, catch_exceptions=False)


def audited(content, *options):
    """The exit status, and the JSON."""
    answer = command("audit", content, "--json", *options)
    return answer.exit_code, json.loads(answer.stdout)


def verdicts(content, *options):
    status, found = audited(content, *options)
    return status, [row["verdict"] for row in found["rows"]]


def import_results(api, content, **choices):
    return RESULTS.send(api, content, "result-imports", **choices)


def results(api, year=2022):
    rows = api.rows("701", "daily-results", since=f"{year}-03-01", until=f"{year}-03-31")
    return sorted((row["date"], row["table"], row["drop"], row["win"]) for row in rows)


def refusal_of_results(api, name):
    answer = import_results(api, case(name))
    assert (answer.status_code, results(api)) == (400, [])
    return str(answer.json())


def letters_after(api, *names):
    for name in names:
        answer = ROTA.send(api, case(name), "rota-imports", month="2027-03")
        assert answer.status_code == 201, answer.content
    [row] = (row for row in api.get("101", "rota", month="2027-03")["rows"] if row["staff"] == "320")
    return "".join(row["letters"])


def import_staff(api, name, **choices):
    """The answer, and the names of those who were added."""
    before = list(Staff.objects.values_list("pk", flat=True))
    answer = STAFF.send(api, case(name), "setup/staff-imports", **choices)
    return answer, list(
        Staff.objects.exclude(pk__in=before).order_by("number").values_list("name", flat=True)
    )


def test_unquoted_thousands_are_refused_as_more_cells_than_the_header(api):
    said = refusal_of_results(api, "results-unquoted-thousands.csv")
    assert "Row 3: This row has 6 cells, and the header 4." in said
    assert "Row 4: This row has 5 cells, and the header 4." in said


def test_a_days_total_is_no_third_shift(api):
    content = case("results-shift-subtotal.csv")
    [left_out] = RESULTS.preview(api, content).file["left_out"]
    assert left_out["rows"] == [{"place": "Row 4", "text": "2022-03-14, AR1, Day total, 1500, 300"}]
    import_results(api, content)
    assert results(api) == [("2022-03-14", "AR1", "1500.00", "300.00")]


def test_a_logs_total_is_no_bet():
    assert verdicts(case("audit-total-row.csv")) == (0, ["correct", "correct"])


def test_euros_are_not_taken_for_dollars(api):
    said = refusal_of_results(api, "results-euro-heading.csv")
    assert "€" in said
    assert "USD" in said


def test_n_a_under_both_figures_is_a_closed_table(api):
    [left_out] = import_results(api, case("results-na-row.csv")).json()["file"]["left_out"]
    assert left_out["rows"][0]["place"] == "Row 3"
    assert results(api) == [("2022-03-14", "AR1", "1000.00", "-200.00")]


@pytest.mark.parametrize("before", [["rota-before.csv"], []], ids=["over the rota", "into an empty month"])
def test_a_merged_holiday_holds_on_all_seven_days(api, before):
    assert letters_after(api, *before, "rota-merged-holiday.xlsx")[:10] == BEFORE[:10]


def test_a_merged_result_holds_for_each_bet():
    assert verdicts(case("audit-merged-result.xlsx")) == (0, ["correct", "correct"])


def test_a_merged_date_holds_for_each_table(api):
    import_results(api, case("results-merged-date.xlsx"))
    assert [row[:2] for row in results(api)] == [("2022-03-14", "AR1"), ("2022-03-14", "BJ2")]


def test_a_week_that_runs_out_of_the_month_changes_only_its_own_days(api):
    assert letters_after(api, "rota-week-run-out.csv") == "EEE"
    assert letters_after(api, "rota-before.csv", "rota-week-run-out.csv") == BEFORE


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({b"March": b"May"}, "title"),
        ({b"Mon 29": b"Sun 29"}, "weekdays"),
        ({b"Wed 31,Thu 1": b"Thu 1,Wed 31"}, "order of its days"),
    ],
)
def test_the_title_the_weekdays_and_the_order_of_days_must_agree_with_the_month(api, changes, cause):
    [change] = changes.items()
    found = ROTA.preview(api, case("rota-week-run-out.csv").replace(*change), month="2027-03")
    assert not found.ready
    assert cause in found.said


def test_a_tally_is_as_many_spins_as_it_counts():
    answer = command("wheel", case("spins-tally.csv"), "--json")
    found = json.loads(answer.stdout)
    assert (found["spins"], found["chi_square"], found["suspects"]) == (10_320, 379.88, [17])
    assert (found["biased"], answer.exit_code) == (True, 1)


def test_minus_one_on_a_double_zero_wheel_is_told_to_write_00():
    answer = command("wheel", case("spins-minus-one.csv"), "--pockets", "38")
    assert answer.exit_code == 2
    assert "write 00" in answer.output
    assert "column" not in answer.output


@pytest.mark.parametrize(("choice", "people"), [("leave_out", 1), ("count", 2)])
def test_a_hidden_person_is_added_only_if_the_user_says_so(api, choice, people):
    asked = STAFF.preview(api, case("staff-hidden-row.xlsx"), numbers_as_shown=True)
    [hidden], shown = asked.file["left_out"][0]["rows"], len(asked.rows)
    assert hidden["text"] in asked.file["questions"]["hidden_rows"]
    answer, added = import_staff(api, "staff-hidden-row.xlsx")
    assert (answer.status_code, added, shown) == (400, [], 1)
    _, added = import_staff(api, "staff-hidden-row.xlsx", hidden_rows=choice)
    assert len(added) == people
    assert any(name in hidden["text"] for name in added) == (choice == "count")


def test_cyrillic_names_are_kept(api):
    assert import_staff(api, "staff-cyrillic.csv")[1] == [IVAN, "Ольга Смирнова"]


def test_a_web_page_called_xls_is_told_to_be_saved_as_a_workbook(api):
    said = refusal_of_results(api, "results-html.xls")
    assert "is a web page" in said
    assert "save it as a workbook" in said


def test_a_double_street_is_a_line():
    status, found = audited(case("audit-double-street.csv"))
    assert (status, [(row["verdict"], row["due"]) for row in found["rows"]]) == (
        0,
        [("correct", "50.00")],
    )


@pytest.mark.parametrize(
    ("bet", "result", "odds"),
    [
        *(("Straight Up 17", 17, 35), ("Line 31-36", 33, 5), ("Six-Line 31-36", 36, 5)),
        *(("5, 6", 6, 17), ("0, 2, 3", 0, 11), ("25/29 corner", 28, 8)),
    ],
)
def test_a_bet_is_read_as_published_rules_spell_it(bet, result, odds):
    rows = [["bet", "stake", "result", "net"], [bet, 10, result, 10 * odds], [bet, 10, 20, -10]]
    assert verdicts(saved("csv", rows)) == (0, ["correct", "correct"])


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_an_error_under_net_or_multipliers_is_unreadable(kind):
    rows = [
        ["bet", "stake", "result", "multipliers", "net"],
        ["red", 1, 1, None, "#N/A"],
        ["red", 1, 1, "#N/A", 1],
    ]
    status, found = audited(saved(kind, rows), "--game", "ultra-roulette")
    assert (status, [row["verdict"] for row in found["rows"]]) == (1, ["unreadable", "unreadable"])
    assert all("#N/A" in str(row["notes"]) for row in found["rows"])


@pytest.mark.parametrize("day", ["March 14, 2026", "Sat 14 Mar 2026", "46095"])
def test_a_date_is_the_same_in_a_log_in_results_and_in_a_rota(api, day):
    log = [["Date", "Table", "Bet", "Stake", "Result"], [day, "AR1", "red", 10, 1]]
    assert LOG.read(api, log).rows[0]["date"] == "2026-03-14"
    assert (
        RESULTS.read(api, [["Date", "Table", "Drop", "Win"], [day, "AR1", 1, 1]]).rows[0]["date"]
        == "2026-03-14"
    )
    assert ROTA.read(api, [["Staff number", "2026-03-13", day], [301, "E", "L"]]).rows[0]["14"] == "L"


def test_results_with_11_000_are_imported_once_the_decimal_mark_is_sent(api):
    content = b"Date,Table,Drop,Win\n2022-03-14,AR1,11.000,200"
    assert "decimal mark" in str(import_results(api, content).json())
    import_results(api, content, decimal_mark="comma")
    assert results(api) == [("2022-03-14", "AR1", "11000.00", "200.00")]


def test_a_log_with_two_sheets_is_uploaded_once_the_sheet_is_sent(api):
    content = saved("xlsx", Sheet(LOG.table(), "Friday"), Sheet(LOG.table()[:2], "Saturday"))
    assert "`sheet`" in str(LOG.send(api, content, "round-log-uploads").json())
    log = LOG.send(api, content, "round-log-uploads", sheet="Saturday").json()["log"]
    tasks.sweep_logs()
    assert api.get("501", f"round-logs/{log['id']}")["counts"]["correct"] == 1


def test_a_dealer_is_one_dealer_in_any_letter_case(api, pit):
    rows = [
        [*row[:3], dealer, *row[4:7], 0]
        for row, dealer in zip(LOG.rows, ["J. Smith", "j. smith"], strict=False)
    ]
    LOG.send(api, saved("csv", [list(LOG.columns)[:-1], *rows]), "round-log-uploads")
    tasks.sweep_logs()
    Desk(pit).confirm(RoundLog.objects.get(), 2, 3)
    found = api.get("501", "payout-errors", since="2026-03-14", until="2026-03-14")
    assert [(row["name"], row["count"]) for row in found["by_dealer"]] == [("J. Smith", 2)]


@pytest.mark.slow
def test_450_000_spins_parted_by_spaces_are_read():
    answer = command("wheel", " ".join(str(n % 37) for n in range(450_000)), "--json")
    assert json.loads(answer.stdout)["spins"] == 450_000


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_libreoffices_subtotals_are_left_out_and_its_folded_group_is_asked_about(api, kind):
    """Made by Data > Subtotals, over accounting formats in dollars and with the padding of a euro sign."""
    found = RESULTS.preview(api, case(f"libreoffice-subtotals.{kind}"))
    assert found.left_out("totals") == ["Row 5", "Row 7", "Row 10", "Row 11"]
    assert (found.left_out("hidden"), list(found.file["questions"])) == (["Row 8", "Row 9"], ["hidden_rows"])
    assert (found.file["currencies"], found.file["problems"]) == (["$"], [])
    assert found.file["totals"] == [{"results": 4, "currency": "USD", "drop": "5000.50", "win": "260.00"}]


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_the_rows_that_libreoffices_autofilter_hides_are_asked_about(api, kind):
    found = RESULTS.preview(api, case(f"libreoffice-filtered.{kind}"))
    assert (found.ready, found.left_out("hidden")) == (False, ["Row 5", "Row 6", "Row 7"])
    assert [row["date"] for row in found.rows] == ["2025-03-14", "2025-03-15", "2025-03-16"]
