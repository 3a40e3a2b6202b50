"""Whatever reads an uploaded log again reads it as it was uploaded."""

from office.luck.models import LoggedPlay
from office.luck.operations import weigh_logs
from surveillance.audit import tasks
from tests.audit.desk import UNDERPAID, listed
from tests.imports.files import workbook
from tests.pit import DAY

ROWS = [
    ["table", "round", "time", "player", "bet", "Einsatz", "result", "net"],
    ["AR1", 2, "14/03/2026 14:02", "A", "17", "10,00", 17, "170,00"],
    ["AR1", 3, "14/03/2026 14:04", "A", "17", "1.000", 5, "-1.100"],
    ["AR1", 4, "14/03/2026 14:06", "A", "17", "10,00", 5, "-10,00"],
]


def uploaded(desk):
    content = workbook({"Draft": ROWS[:2], "Final": ROWS}, hidden=[4])
    choices = {"sheet": "Final", "columns": ["stake=Einsatz"], "hidden_rows": "leave_out"}
    log = desk.upload(content, **choices).log
    tasks.sweep_logs()
    return log


def test_luck_is_weighed_by_a_logs_choices(desk):
    uploaded(desk)
    weigh_logs()
    assert list(LoggedPlay.objects.values_list("date", "rounds")) == [(DAY, 2)]


def test_a_later_log_is_compared_with_an_earlier_one_by_that_ones_choices(desk):
    first = uploaded(desk)
    later = desk.audit(UNDERPAID, "AR1,3,2026-03-14 14:04,301,A,17,1000,5,-1200")
    assert listed(first, "line", "status") == [(2, "replaced"), (3, "replaced")]
    assert listed(later, "line", "status") == [(2, "waiting"), (3, "waiting")]
