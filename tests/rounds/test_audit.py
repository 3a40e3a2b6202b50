import csv
import io
import random
from datetime import date, datetime
from decimal import Decimal

import pytest

from casino.rounds import FINDINGS, write_findings
from casino.rules import roulette
from casino.rules.settlement import Unreadable
from casino.tabular.dates import Dates
from tests.rounds.logs import HEADER, opened, rows, rules, verdicts


@pytest.mark.parametrize(
    ("column", "won", "lost"), [("net", 350, -10), ("returned", 360, 0), ("paid", 350, 0)]
)
def test_what_is_due_is_in_the_terms_of_the_recorded_column(column, won, lost):
    found = rows(f"bet,stake,result,{column}\n17,10,17,{won}\n17,10,5,{lost + 1}\n17,10,17,1\n17,10,17,\n")
    assert [row.verdict for row in found] == ["correct", "overpaid", "underpaid", "settled"]
    assert [row.due for row in found] == [100 * won, 100 * lost, 100 * won, 100 * won]


def test_a_maximum_is_shared_by_one_player_in_one_round_at_one_table():
    log = (
        "table,round,player,bet,stake,result\n"
        "A,1,Al,17,20,17\n\na, 1,AL ,17,20,17\nA,1,Bo,17,20,17\nA,1,,17,20,17\nA,1,,17,20,17\n"
        "B,1,Al,17,20,17\nB,2,Al,17,20,17\nB,,Al,17,20,17\nB,,Al,17,20,17\n"
    )
    assert [row.due // 100 for row in rows(log, rules(limits="1-25"))] == [700, 175] + [700] * 7


def test_a_bet_counts_towards_the_maximum_though_its_payout_cannot_be_read():
    log = HEADER + "1,Al,17,20,17,?\n1,Al,17,20,17,175\n"
    assert verdicts(log, rules(limits="1-25")) == ["unreadable", "correct"]


def test_a_round_has_one_result_and_one_set_of_multipliers():
    log = "round,bet,stake,result,multipliers,net\n"
    log += "1,5,1,5,,35\n1,5,1,17,17x50,-1\n1,17,1,17,,49\n1,5,1,no spin,,0"
    assert verdicts(log, rules("ultra-roulette")) == ["unreadable", "correct", "correct", "correct"]


def test_a_round_whose_rows_stand_apart_is_noted():
    audit = opened(HEADER + "1,Al,17,1,5,-1\n2,Al,17,1,5,-1\n1,Al,17,1,5,-1\n")
    audit.summarise()
    assert "Round 1 comes again on line 4" in audit.notes[0]


def test_a_player_has_one_blackjack_bet_under_the_minimum_at_each_table():
    log = "table,round,player,stake,cards,dealer_cards\n" + "".join(
        f"{where},2,T T,T 9\n" for where in ("A,1,Al", "A,2,al", "A,2,Bo", "B,1,Al")
    )
    assert [row.due for row in rows(log, rules("blackjack", "5-50"))] == [200, 0, 200, 200]


def test_no_amount_is_due_on_irregular_play():
    [row] = rows("stake,cards,dealer_cards,net\n10,T 9,T 6,10", rules("blackjack"))
    assert (row.verdict, row.due, row.recorded) == ("irregular", None, 1000)


def test_errors_are_totalled_unless_currencies_differ():
    summary = opened(HEADER + "1,Al,17,1,17,36\n2,Al,17,1,17,37.50\n3,Al,17,1,17,30\n").summarise()
    assert (summary.overpaid, summary.underpaid, summary.findings) == (Decimal("3.50"), 5, 3)
    assert opened(HEADER + "1,Al,17,$1,17,$36\n2,Al,17,€1,17,€36\n").summarise().overpaid is None
    assert (
        opened("bet,stake,result,net,currency\n17,1,17,36,USD\n17,1,17,36,EUR").summarise().overpaid is None
    )


def test_each_round_is_judged_by_the_rules_of_its_table_and_time():
    def choose(table, time):
        if table == "X":
            raise Unreadable("No table is called X.", "table")
        return rules("blackjack") if table == "BJ" else rules(limits="1-25" if time.hour < 20 else "5-50")

    log = (
        "table,time,bet,stake,result,cards,dealer_cards,net\n"
        "AR,2026-03-14 19:59,17,40,17,,,875\nAR,8:00 PM,17,40,17,,,875\nBJ,,,10,,A K,7,15\n"
        "X,,17,1,17,,,35\nAR,01/02/2026,17,1,17,,,35\n"
    )
    audit = opened(log, choose, dated=lambda clock: datetime.combine(date(2026, 3, 14), clock))
    assert [(row.line, row.due, row.cell) for row in audit.findings()] == [
        (3, 140000, ""),
        (5, None, "A5"),
        (6, None, "B6"),
    ]
    assert audit.summary.counts["correct"] == 2


def test_a_date_is_read_only_where_day_and_month_are_clear():
    for text in ("2026-03-14T21:05", "14/03/2026 21:05", "3/14/26 9:05 PM", "14.03.2026 21:05:00"):
        assert datetime.combine(*Dates().read(text)).isoformat() == "2026-03-14T21:05:00"
    orders = ("day_first", "month_first")
    assert [Dates(stated=order).read("01/02/2026")[0].month for order in orders] == [2, 1]
    for text in ("01/02/2026", "31/02/2026", "25:00", "noon"):
        with pytest.raises(Unreadable):
            Dates().read(text)


def test_progress_rises_to_the_last_line():
    told = []
    opened(HEADER + ",Al,17,1,5,-1\n" * 12_000, progress=lambda *both: told.append(both)).summarise()
    assert (len(told), told[-1], told) == (3, (12_001, 12_001), sorted(told))


def test_progress_is_still_told_while_a_long_log_is_searched_for_sums():
    """A server takes a silent audit for dead."""
    told, rows = [], ",,,7,,7\n" + ",Al,17,1,5,-1\n" * 12_000
    opened(HEADER + rows, progress=lambda done, _: told.append(done)).summarise()
    assert (told[:2], told) == ([0, 0], sorted(told))


def test_findings_keep_text_as_text_and_amounts_as_numbers():
    file = io.StringIO(newline="")
    write_findings(rows(HEADER + "1,=1+1,5/8,10,8,-10\n2,Al,17,1,5,-1\n"), file)
    [found] = csv.DictReader(io.StringIO(file.getvalue().removeprefix("\ufeff")))
    assert [found[name] for name in ("line", "player", "bet", "difference")] == [
        "2",
        "'=1+1",
        "'5/8",
        "-180.00",
    ]


def awkward_log(chance, game):
    bets = [bet.text for bet in chance.sample(roulette.every_bet(game), 6)]
    bets += ["17", "17", "14/17", "red", "orphelins", "complete 17", "3/4"]
    for number in range(150):
        spin = chance.choice(["0", "17", "17", "14", "5", "no spin"]), chance.choice(["", "17x50", "5x9"])
        for _ in range(chance.randint(1, 7)):
            result, multipliers = spin if chance.random() < 0.97 else ("5", "")
            stake = chance.choice(
                ["0.05", "1", "2.50", "5", "15", "20", "$40", "€20", "200", "600", "0", "x"]
            )
            player, bankroll = chance.choice(["Al", "al", "Bo", ""]), chance.choice([""] * 20 + ["Al"])
            yield f"{number},{player},{bankroll},{chance.choice(bets)},{stake},{result},{multipliers}"


@pytest.mark.parametrize("game", roulette.GAMES)
@pytest.mark.parametrize(
    ("column", "limits", "chips"),
    [
        ("net", "1-25", {}),
        ("returned", "5-50", {"smallest_chip": 100}),
        ("paid", None, {"smallest_chip": 50}),
        ("net", "1-25", {"chips": (100, 250)}),
        ("returned", None, {"chips": (200, 500)}),
    ],
)
@pytest.mark.slow
def test_the_short_way_finds_just_what_settling_every_row_finds(game, column, limits, chips):
    chance, under = random.Random(game + column), rules(game, limits, **chips)
    header, lines = (
        f"round,player,bankroll,bet,stake,result,multipliers,{column}\n",
        list(awkward_log(chance, under.game)),
    )
    # Payouts that ignore the limits or the chip are those that a short way could wrongly clear.
    ways = zip(*(rows(header + "\n".join(lines), way) for way in (under, rules(game))), strict=True)
    dues = (chance.choice(way).as_json()["due"] or "0" for way in ways)
    audit = opened(header + "\n".join(f"{line},{due}" for line, due in zip(lines, dues, strict=True)), under)
    in_full, summary = [row for row in audit.rows() if row.verdict in FINDINGS], audit.summary
    assert summary.counts["correct"] > 100
    assert list(audit.findings()) == in_full
    assert audit.summarise() == summary


def test_one_row_cannot_give_the_winning_number_a_multiplier_of_its_own():
    log = "round,bet,stake,result,multipliers,net\n"
    log += "1,17,1,17,17x500,499\n1,17,1,17,17x50 5x100,49\n1,17,1,17,17x50,49\n1,17,1,17,5x100,49"
    [found] = opened(log, rules("ultra-roulette")).findings()
    assert (found.verdict, found.cell) == ("unreadable", "E2")


@pytest.mark.parametrize(("who", "cell"), [("1.76543E+17,Al", "A2"), ("1,4.10002E+15", "B2")])
def test_numbers_that_a_spreadsheet_has_shortened_do_not_share_a_maximum(who, cell):
    audit = opened(HEADER + f"{who},17,20,17,700\n" * 2, rules(limits="1-25"))
    assert audit.summarise().counts["correct"] == 2
    assert [note.split()[1] for note in audit.notes if "shortened" in note] == [cell]


def test_a_shortened_player_is_noted_anywhere_in_the_first_thousand_rows():
    before = "".join(f"{n},Alexandra Petrovna,17,1,5,-1\n" for n in range(1, 1000))
    audit = opened(HEADER + before + "1000,4.10002E+15,17,1,5,-1\n")
    audit.summarise()
    assert [note.split()[1] for note in audit.notes if "shortened" in note] == ["B1001"]


def test_a_loss_in_a_column_of_winnings_points_to_the_columns_name():
    [row] = rows("bet,stake,result,paid\n17,5,1,-5")
    assert (row.verdict, "name it “net”" in row.notes[-1]) == ("underpaid", True)
