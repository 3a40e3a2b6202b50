from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.db.models import F

from casino.backup import exports
from casino.celery import EVERY_S
from casino.house.models import Staff
from casino.records.models import HeldFile, Record
from casino.records.tasks import forget_held_files
from office.reports.models import ImportedResult
from surveillance.audit import tasks
from surveillance.audit.models import RoundLog
from surveillance.wheels.models import RouletteWheel, SpinList
from surveillance.wheels.queries import logged_spins
from surveillance.wheels.tasks import sweep_spins
from tests.api.caller import signed_in
from tests.imports import files
from tests.imports.files import LOGS, RESULTS, ROTA, STAFF, Preview, preview, workbook
from tests.pages.posting import visit
from tests.pit import DAY

ONE_RESULT = "Date,Table,Drop,Win\n2025-03-04,AR1,1000,300\n"


def imported():
    return [
        (str(day), drop) for day, drop in ImportedResult.objects.order_by("date").values_list("date", "drop")
    ]


def test_a_log_with_unfamiliar_headings_is_matched_audited_and_says_how_it_was_read(pit):
    pit.start_day()
    page = preview("501", LOGS, files.GERMAN)
    assert (page.status, page.can_import, "F: Einsatz like 10,00" in page.text) == (400, False, True)
    page = page.read_again(columns=files.GERMAN_COLUMNS).read_again(encoding="cp1252")
    assert "CurrencyUSDBets2Stake20.00Net520.00" in page.text
    page.confirm()
    tasks.sweep_logs()
    log = RoundLog.objects.get()
    assert list(log.findings.values_list("player", "verdict")) == [("Größe", "underpaid")]
    sweep_spins()
    assert list(logged_spins(RouletteWheel.objects.get())) == ["17", "17"]
    shown = visit("501", log).text
    for said in ("Western European", "Column F Einsatz", "Columns left out: Notiz."):
        assert said in shown
    again = preview("501", LOGS, files.GERMAN)
    assert (again.status, "It counts once" in again.text, "How it is read" in again.text) == (
        200,
        True,
        False,
    )
    assert again.confirm().url == log.get_absolute_url()


def test_a_log_with_no_header_table_or_day_is_asked_for_each(pit):
    pit.start_day()
    page = preview("501", LOGS, "17,10,17,350\n5,10,17,-10\n")
    page = page.read_again(header_row="0", columns=["bet=A", "stake=B", "result=C", "net=D"])
    assert "Say which table it is for. The log has no time column" in page.text
    page.read_again(table="AR1").read_again(day="2026-03-14").confirm()
    tasks.sweep_logs()
    assert RoundLog.objects.get().counts["correct"] == 2


def test_a_log_with_times_and_no_day_is_not_told_to_remove_itself(pit):
    page = preview("501", LOGS, "table,time,bet,stake,result\nAR1,14:00,17,10,17\n")
    assert "Say which gaming day the log is for" in page.text


def test_every_answer_outlasts_later_ones_a_refusal_another_tablet_and_the_pin(pit):
    rows = [files.RESULTS_HEADER, ["03/04/2025", "AR1", "11.000", 300], ["05/04/2025", "AR1", "12.000", 1]]
    page = preview("701", RESULTS, workbook({"Draft": rows, "Final": rows}, hidden=[3]), "2025.xlsx")
    for choice in ({"sheet": "Final"}, {"hidden_rows": "leave_out"}, {"header_row": "-1"}):
        page = page.read_again(**choice)
        assert not page.can_import
    assert "Header row: Ensure" in page.text
    page = page.read_again(header_row="").read_again(decimal_mark=",").read_again(date_order="month_first")
    other_tablet = signed_in("701")
    Preview(other_tablet, other_tablet.get(page.url)).confirm()
    assert imported() == [("2025-03-04", 1_100_000)]


def test_an_unlabelled_sum_is_asked_about(pit):
    page = preview("701", RESULTS, ONE_RESULT + "2025-03-04,BJ1,500,100\n2025-03-04,Pit A,1500,400\n")
    assert (page.can_import, page.options["sum_rows"]) == (False, ["count", "leave_out"])
    page.read_again(sum_rows="leave_out").confirm()
    assert sorted(imported()) == [("2025-03-04", 50_000), ("2025-03-04", 100_000)]


def test_a_choice_that_leaves_nothing_to_read_can_be_taken_back(pit):
    page = preview("701", STAFF, "Staff number,Name,Roles\nD1,Иван Петров,Dealer\n".encode("cp1251"))
    for wrong in ({"header_row": "900"}, {"encoding": "utf-8"}, {"encoding": "nonsense"}):
        refused = page.read_again(**wrong)
        assert not refused.can_import
        assert {name: refused[name] for name in wrong} == wrong
    refused.read_again(encoding="cp1251").confirm()
    assert Staff.objects.get(number="D1").name == "Иван Петров"


def test_only_what_was_last_shown_is_imported_and_only_once(pit):
    page = preview("701", RESULTS, "Date,Table,Drop,Win\n03/04/2025,AR1,1000,300\n")
    page = page.read_again(date_order="day_first").confirm(date_order="month_first")
    assert ("Nothing was saved" in page.text, "4 Mar 2025" in page.text, imported()) == (True, True, [])
    assert ["Recorded" in page.confirm().text for _ in range(2)] == [True, True]
    assert imported() == [("2025-03-04", 100_000)]


def test_a_preview_that_the_records_have_overtaken_is_shown_again(pit):
    page = preview("701", STAFF, "Staff number,Name,Roles\nD1,Ann Lee,Dealer\nD2,Bo Li,Dealer\n")
    preview("601", STAFF, "Staff number,Name,Roles\nD1,Ann Lee,Dealer\n").confirm()
    page = page.confirm()
    assert ("Nothing was saved" in page.text, "Add 1 person" in page.text) == (True, True)


def test_lost_zeros_are_asked_about(pit):
    page = preview("701", STAFF, "Staff number,Name,Roles\n0417,Ann Lee,Dealer\n418,Bo Li,Dealer\n")
    assert (page.can_import, "418 may have lost leading zeros" in page.text) == (False, True)
    assert "Added 2 people" in page.read_again(numbers_as_shown="true").confirm().text


def test_a_rota_for_another_month_takes_its_month_without_another_upload(pit):
    page = preview("701", ROTA, "Rota April 2027\nStaff number,Name,1,2,3,4\n301,Faraji Said,E,E,L,L\n")
    assert (page.can_import, page["month"]) == (False, "2027-03")
    assert page.read_again(month="2027-04").confirm().url == "/rota/?month=2027-04"


def test_spins_ask_for_their_table_and_show_what_is_already_entered(pit):
    wheel, spins = files.add_wheel(pit), [n * n % 37 for n in range(3, 18)] + [n * 7 % 37 for n in range(25)]
    preview("501", wheel, " ".join(map(str, spins[:30]))).confirm()
    page = preview("501", wheel, "Table,Result\nAR2,5\n" + "".join(f"AR1,{n}\n" for n in spins))
    assert "table" in page.inputs
    page = page.read_again(table="AR1")
    assert (page.can_import, "already has 30 of these 40 spins" in page.text) == (False, True)
    page = page.read_again(only_new="true")
    assert "Spins40Already entered30New10" in page.text
    page.confirm()
    assert sorted(SpinList.objects.values_list("spins", flat=True)) == [10, 30]


def test_typed_spins_are_refused_without_a_word_of_the_api(pit):
    typed = "\n".join(f"{n} {n + 7}" for n in range(1, 9))
    page = visit("501", files.add_wheel(pit)).send(numbers=typed)
    assert (page.status, "`" in page.text, page["numbers"]) == (400, False, typed)


@pytest.mark.both_databases
@pytest.mark.parametrize("text", ["<script>x</script>", "a\0b", "\u202eשלום", "w" * 5_000], ids=range(4))
def test_users_text_stays_text(pit, text):
    pit.start_day()
    for address, content in (
        (LOGS, f"table,time,bet,stake,result,player,{text}\nAR1,2026-03-14 14:00,17,10,17,{text},{text}\n"),
        (RESULTS, f"{text}\nDate,Table,Drop,Win,{text}\n2025-03-04,{text},{text},1,{text}\n"),
        (STAFF, f"Staff number,Name,Roles,{text}\nD1,{text},Dealer,{text}\n"),
        (ROTA, f"Staff number,Name,1,2,3,4\n301,{text},E,E,E,{text}\n"),
        (files.add_wheel(pit), f"Result,{text}\n17,{text}\n"),
    ):
        page = preview("601", address, content, f"{text[:150]}.csv")
        for shown in (page, page.confirm(), page.read_again(sheet=text, columns=[text], encoding=text)):
            assert shown.status in (200, 400)
            assert "<script>x" not in shown.html
    tasks.sweep_logs()
    assert not RoundLog.objects.exclude(stage="audited")


def test_a_held_file_is_its_owners_alone_for_twelve_hours_and_is_never_exported(pit, tmp_path):
    pit.open("AR1")
    page = preview("701", RESULTS, ONE_RESULT, "waiting-file.csv")
    assert "no longer kept" in signed_in("601").get(page.url).text
    assert signed_in("901").get(page.url).status_code == 403
    exports.export(tmp_path / "export.zip", DAY, DAY)
    with ZipFile(tmp_path / "export.zip") as export:
        assert not [name for name in export.namelist() if b"waiting-file" in export.read(name)]

    forget_held_files()
    assert HeldFile.objects.update(at=F("at") - timedelta(hours=12, seconds=1)) == 1
    assert "The file is no longer kept" in page.confirm().text
    forget_held_files()
    assert (HeldFile.objects.count(), forget_held_files.name in EVERY_S) == (0, True)
    assert not Record.objects.filter(form="result_import")


def test_each_person_keeps_their_own_last_five_files(pit):
    other = preview("601", RESULTS, ONE_RESULT)
    pages = [preview("701", RESULTS, ONE_RESULT + "\n" * n) for n in range(6)]
    kept = [page.client.get(page.url).status_code == 200 for page in (other, *pages)]
    assert kept == [True, False, True, True, True, True, True]


def test_a_rota_is_shown_again_if_a_cell_that_it_would_overwrite_has_changed(pit):
    def rota(letters):
        return preview("701", ROTA, f"Staff number,Name,1,2,3,4\n301,Faraji Said,{letters}\n")

    page = rota("E,E,L,L")
    rota("H,H,H,H").confirm()
    page = page.confirm()
    assert "Nothing was saved" in page.text
    assert ["The rota is saved" in page.confirm().text for _ in range(2)] == [True, True]


def test_whoever_may_only_read_logs_or_wheels_cannot_preview_a_file(pit):
    for address in (LOGS, files.add_wheel(pit).get_absolute_url()):
        reader = signed_in("901")
        assert reader.get(address).status_code == 200
        assert reader.post(address, {"file": files.upload("17 5")}).status_code == 403
    assert not HeldFile.objects.exists()


def test_a_rotas_page_offers_the_date_order_that_its_route_takes(pit):
    page = preview("101", ROTA, "Staff number,01/03/2027,02/03/2027\n301,E,L\n")
    assert (page.can_import, "Date order" in page.text) == (True, True)
    assert not page.read_again(date_order="month_first").can_import
