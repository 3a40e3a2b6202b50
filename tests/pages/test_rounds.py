"""One page for the same form at several tables, and one PIN for a person's places on them."""

import pytest

from casino.house.models import Account
from casino.records.models import Draft, Record, Status
from tests.api.caller import Caller
from tests.board.reading import links
from tests.house import PARS, PIN
from tests.pages.posting import by, chips, visit

PAR = PARS["roulette", "USD"]
COUNTS = "/do/shift-count/round/?table=AR1&table=AR3&next=/board/"
CLOSES = COUNTS.replace("shift-count", "closing")


@pytest.fixture
def two(house, pit):
    """AR1 and AR3, both open, with their own dealers and one inspector."""
    house.add_table("AR3")
    pit.open("AR1", sign={"dealer": "301", "inspector": "201"})
    pit.open("AR3", sign={"dealer": "302", "inspector": "201"})
    return [f"{pit.table(name).pk}-" for name in ("AR1", "AR3")]


def counted(prefix, counts=PAR):
    return chips(counts, f"{prefix}chips")


def written(form):
    return [(r.table.name, r.amount) for r in Record.objects.filter(form=form).order_by("pk")]


def signers(record):
    return {signature.place: signature.staff_number for signature in record.signatures.all()}


@pytest.mark.both_databases
def test_each_table_gets_its_own_figures_once_however_often_the_round_is_sent(two):
    screen = visit("101", links("101", "/board/")["Shift counts"])
    typed = counted(two[0]) | counted(two[1], PAR | {100: 90})
    first, again = screen.send(typed), screen.send(typed)
    assert written("shift_count") == [("AR1", 26_700_00), ("AR3", 25_700_00)]
    assert first.url == again.url
    assert "One PIN signs 2 forms" in first.text


def test_a_table_left_blank_is_left_out_and_all_blank_is_refused(two):
    screen = visit("101", COUNTS)
    assert "Fill in at least one" in screen.send().text
    screen.send(counted(two[1]))
    assert written("shift_count") == [("AR3", 26_700_00)]


def test_one_that_is_refused_keeps_its_figures_and_holds_up_no_other(two):
    half = {face: pieces for face, pieces in PAR.items() if face != 25}
    refused = visit("101", COUNTS).send(counted(two[0], half) | counted(two[1]))
    assert refused.status == 400
    assert "Give a figure for the 25s" in refused.text
    assert written("shift_count") == [("AR3", 26_700_00)]
    assert refused[f"{two[0]}chips:10000:odd"] == "100"
    assert f"{two[1]}_shown" not in refused.inputs
    assert "One PIN signs 2 forms" in refused.send(counted(two[0])).text


def test_a_table_that_has_moved_on_is_refused_by_itself(two, pit):
    screen = visit("101", COUNTS)
    pit.shift_count("AR1")
    assert "was first, with Shift count 1" in screen.send(counted(two[0]) | counted(two[1])).text
    assert [table for table, _ in written("shift_count")] == ["AR1", "AR3"]


def test_an_unusual_count_is_asked_about_for_its_own_table(two):
    far = PAR | {500: 900}
    asked = visit("101", COUNTS).send(counted(two[0], far))
    assert "Is this right?" in asked.text
    assert "Is this right?" in asked.send(counted(two[1], far)).text
    assert [table for table, _ in written("shift_count")] == ["AR1"]


def test_a_table_that_cannot_be_counted_is_named_and_left_out(two, pit):
    pit.fill("AR1", {25: 20}, sign=False)
    screen = visit("101", COUNTS)
    assert "Left out. AR1 cannot be counted: fill 1 is still on its way" in screen.text
    assert f"{two[0]}_shown" not in screen.inputs


def test_an_unticked_table_gets_no_float(house, pit):
    pit.start_day()
    screen = visit("401", next(url for url in visit("401", "/do/float-issue/").links if "/round/" in url))
    screen.send({f"{pit.table('BJ1').pk}-ticked": []})
    assert [table for table, _ in written("float_issue")] == ["AR1", "AR2"]


def test_a_misread_seal_is_kept_and_read_again_before_the_round_is_signed(pit):
    pit.start_day()
    pit.record_seals("AR1", "11", "12")
    pit.record_seals("AR2", "21", "22")
    one, other = (f"{pit.table(name).pk}-numbers" for name in ("AR1", "AR2"))
    screen = visit("101", links("101", "/board/")["Unseal 2 wheels"])
    again = screen.send({one: ["11", "12"], other: ["21", "99"]})
    assert "No match on AR2: read the seals again" in again.text
    assert (written("seal_reading"), one in again.inputs) == ([("AR2", None)], False)
    assert "One PIN signs 2 forms" in again.send({other: ["21", "22"]}).text


def test_one_pin_hands_in_a_round_of_blind_counts_and_a_wrong_one_is_one_miss(two):
    screen, typed = visit("101", CLOSES), counted(two[0]) | counted(two[1])
    assert "4 tries left" in screen.send(typed | by("101", "0000")).text
    assert Account.objects.get(username="101").pin_misses == 1
    board = screen.send(typed | by("101"))
    assert board.url == "/board/"
    second = visit("201", links("201", "/board/")["Second count of 2"])
    assert "26,700" not in board.text + second.text
    assert not any(second[name] for name in typed)
    second.send(counted(two[0]) | counted(two[1], PAR | {5: 299}) | by("201"))
    agreed, apart = Record.objects.filter(form="chip_summary").order_by("pk")
    assert (signers(agreed), signers(apart)) == ({"pit_boss": "101", "inspector": "201"}, {})


def test_a_round_of_blind_counts_is_kept_for_its_author_alone(two):
    screen, typed = visit("101", CLOSES), counted(two[0]) | counted(two[1], PAR | {5: 299})
    assert screen.client.post(screen.url, screen.inputs | typed | {"signer": "102", "_draft": "hold"}).json()[
        "kept"
    ]
    fresh = visit("101", CLOSES)
    assert "No count is kept here" in fresh.send(by("101"), _draft="reopen").text
    assert fresh.send(by("102"), _draft="reopen")[f"{two[1]}chips:500:odd"] == "299"


def test_each_dealer_signs_their_own_table_and_the_inspector_both(two):
    screen = visit("101", COUNTS).send(counted(two[0]) | counted(two[1]))
    proposed = []
    while "place" in screen.inputs:
        proposed.append((screen["place"], screen["signer"], len(screen.inputs.get("table", []))))
        screen = screen.sign(screen["signer"])
    assert proposed == [
        ("outgoing", "101", 0),
        ("dealer", "301", 1),
        ("dealer", "302", 0),
        ("inspector", "201", 2),
    ]
    dealers = [
        signers(record)["dealer"] for record in Record.objects.filter(form="shift_count").order_by("pk")
    ]
    assert dealers == ["301", "302"]


def test_with_no_table_ticked_nothing_is_signed(two):
    screen = visit("101", COUNTS).send(counted(two[0]) | counted(two[1])).sign("101")
    assert "Tick the tables" in screen.sign("301", table=[]).text


@pytest.mark.parametrize(("also", "collector"), [(["collector"], "301"), ([], None)])
def test_the_dealer_who_signs_an_exchange_collects_its_float_unless_they_untick_that(
    two, pit, also, collector
):
    pit.close("AR1", sign={"dealer": "301"})
    screen = visit("101", "/do/exchange/?table=AR1").send()
    assert "Also as collector, on float return 1" in screen.text
    assert [screen.sign("301", also=also).status for _sent_twice in range(2)] == [200, 200]
    exchange, back = (Record.objects.get(form=form) for form in ("exchange", "float_return"))
    assert (signers(exchange), signers(back).get("collector")) == ({"dealer": "301"}, collector)


def test_several_places_are_signed_together_or_not_at_all(two, pit):
    pit.close("AR1", sign={"dealer": "301"})
    pit.exchange("AR1", sign=False)
    exchange, back = (Record.objects.get(form=form) for form in ("exchange", "float_return"))

    def sign(second):
        places = [("dealer", exchange), (second, back)]
        given = [{"place": place, "records": [{"id": r.pk, "digest": r.digest}]} for place, r in places]
        body = {"places": given, "signer": {"staff": "301", "pin": PIN}}
        headers = {"Idempotency-Key": second}
        return (
            Caller()
            .client("101")
            .post("/api/v1/joint-signatures/", body, "application/json", headers=headers)
        )

    assert (sign("cashier").status_code, signers(exchange)) == (403, {})
    assert (sign("collector").status_code, signers(exchange), signers(back)) == (
        201,
        {"dealer": "301"},
        {"collector": "301"},
    )


def test_the_cashier_who_signed_last_is_chosen_and_goes_back_to_what_is_waiting(two, pit):
    pit.fill("AR1", {25: 20}, sign={"cashier": "402"})
    fill = pit.sign(pit.fill("AR3", {25: 20}, sign=False), "pit_boss", "101")
    assert visit("101", fill)["signer"] == "402"
    assert visit("401", links("401", "/waiting/")["Read and sign"]).sign("401").url == "/waiting/"
    assert pit.fresh(fill).status == Status.PENDING


def test_a_place_that_was_unticked_stays_so_after_a_wrong_pin(two, pit):
    pit.close("AR1", sign={"dealer": "301"})
    visit("101", "/do/exchange/?table=AR1").send().sign("301", pin="0000", also=[]).sign("301")
    assert [signers(Record.objects.get(form=form)) for form in ("exchange", "float_return")] == [
        {"dealer": "301"},
        {},
    ]


def test_another_name_never_signs_under_the_ticks_of_the_one_proposed(two, pit):
    screen = visit("101", COUNTS).send(counted(two[0]) | counted(two[1])).sign("101")
    screen.sign("302").sign("302")
    counts = Record.objects.filter(form="shift_count").order_by("pk")
    assert [signers(record).get("dealer") for record in counts] == [None, "302"]


def test_a_count_kept_in_a_round_reopens_in_another_round_or_alone(house, two, pit):
    house.add_table("AR4")
    pit.open("AR4")
    half = {face: pieces for face, pieces in PAR.items() if face != 25}
    typed = counted(two[0], half) | counted(two[1]) | by("101")
    visit("101", f"{CLOSES}&table=AR4").send(typed, _draft="keep")
    assert visit("101", CLOSES).send(by("101"), _draft="reopen").send(by("101")).status == 400
    assert written("closing_sheet") == [("AR3", 26_700_00)]
    alone = visit("101", "/do/closing/?table=AR1").send(by("101"), _draft="reopen")
    assert (alone["chips:500:odd"], Draft.objects.count()) == ("300", 1)


def test_a_round_whose_key_was_used_for_other_figures_can_be_sent_again(two, pit):
    screen = visit("101", COUNTS)
    screen.send(counted(two[0]))
    pit.void(Record.objects.get(form="shift_count"), by="101")
    refused = visit("101", COUNTS).send(counted(two[0], PAR | {5: 299}), _key=screen["_key"])
    assert "send it again as a new form" in refused.text
    refused.send()
    assert written("shift_count")[-1] == ("AR1", 26_695_00)


def test_a_misread_seal_is_read_again_though_another_wheel_was_refused(pit):
    pit.start_day()
    pit.record_seals("AR1", "11", "12")
    pit.record_seals("AR2", "21", "22")
    one, other = (f"{pit.table(name).pk}-numbers" for name in ("AR1", "AR2"))
    refused = visit("101", links("101", "/board/")["Unseal 2 wheels"]).send(
        {one: ["11", ""], other: ["21", "99"]}
    )
    assert "The seals read on AR2 did not match" in refused.text
    assert "No match on AR2" in refused.send({one: ["11", "12"]}).text


def test_a_blank_table_that_was_counted_elsewhere_meanwhile_is_still_left_out(two, pit):
    screen = visit("101", COUNTS)
    pit.shift_count("AR1", sign=False)
    assert screen.send(counted(two[1])).status == 200


@pytest.mark.parametrize(
    ("number", "url", "status"),
    [
        ("101", "/do/fill/round/?table=AR1&table=AR3", 404),
        ("401", COUNTS, 403),
        ("101", "/do/shift-count/round/", 400),
        ("101", "/do/shift-count/round/?table=Nowhere", 400),
        ("101", "/do/shift-count/round/?" + "&".join(f"table={n}" for n in range(21)), 400),
        ("101", "/do/opening/round/?table=AR1&table=AR3", 409),
    ],
)
def test_a_round_that_cannot_be_is_refused(two, number, url, status):
    assert visit(number, url).status == status
