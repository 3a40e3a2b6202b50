from collections.abc import Iterable

from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.chance import luck
from casino.house.roles import OVERSIGHT
from casino.web.params import validated
from office.luck import sentences
from office.luck.queries import MAX_DAYS_TO_REVIEW, Finding, Period, judge, worst_days
from office.luck.serializers import LuckQuery, LuckSerializer
from office.reports.exports.sheets import Data
from office.reports.figures import DailyResult, major
from office.reports.queries.days import Calendar


class LuckView(views.APIView):
    """Each table's and game's win for a month or a quarter, against the band that chance allows."""

    roles = OVERSIGHT

    @extend_schema(operation_id="luck", parameters=[LuckQuery], responses=LuckSerializer)
    def get(self, request: Request) -> Response:
        given, calendar = validated(LuckQuery, request.query_params), Calendar.read()
        span = Period.containing(calendar.month(given["month"]), given["span"]).span(calendar)
        found = judge(span)
        answer = {
            **vars(found.span),
            "share": luck.SHARE,
            "tested": found.tested,
            "dealers_tested": found.dealers_tested,
            "tables": [_finding(each, found.tested) for each in found.tables],
            "games": [_finding(each, found.tested) for each in found.games],
            "dealers": [
                {
                    "staff": each.staff.number,
                    "sentence": sentences.dealer_sentence(each),
                    "chance": each.chance,
                    "review": _days(each.days[:MAX_DAYS_TO_REVIEW]),
                }
                for each in found.dealers
            ],
        }
        return Response(LuckSerializer(answer).data)


def _finding(finding: Finding, tested: int) -> Data:
    return {
        **{name: getattr(finding, name) for name in ("table", "game", "verdict", "bases")},
        "currency": finding.currency.code,
        "sentence": sentences.sentence(finding, tested),
        "grounds": sentences.grounds(finding),
        "chance": finding.spread.below(finding.win) if finding.spread else None,
        "path": [
            {
                "date": day,
                **{name: major(minor, finding.currency) for name, minor in point._asdict().items()},
            }
            for day, point in finding.points().items()
        ],
        "review": _days(day.row for day in worst_days(finding)),
    }


def _days(rows: Iterable[DailyResult]) -> list[Data]:
    return [{"date": row.date, "table": row.table} for row in rows]
