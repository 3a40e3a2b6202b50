"""The tracker's column of boxes, in which every open table is read in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from django.http import QueryDict

from casino.house.models import House, Staff
from casino.records.models import Record
from casino.records.operations import KeyReused
from casino.refusals import Refused
from casino.rules import money
from casino.web.forms import submission_key
from casino.web.staleness import Stale
from casino.web.unusual import Question, Unusual
from floats.results.operations import Reading
from floats.results.submissions import PassSubmission
from tables.floor.models import Table

PREFIX = "readings."


@dataclass
class Pass:
    key: str = field(default_factory=submission_key)
    # By table name. The fault of the pass as a whole is under the empty name.
    typed: dict[str, str] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    status: int = 200
    # As on an entry's page: the state that it was drawn from, who has moved that, and what is unusual.
    drawn_from: str = ""
    stale: str = ""
    questions: Sequence[Question] = ()
    asked: set[str] = field(default_factory=set)

    @classmethod
    def fresh(cls, staff: Staff) -> Self:
        return cls(drawn_from=PassSubmission().stamp(staff, {}))

    @classmethod
    def sent(cls, data: QueryDict) -> Self:
        boxes = {name: str(data[name]).strip() for name in data if name.startswith(PREFIX)}
        typed = {name.removeprefix(PREFIX): text for name, text in boxes.items() if text}
        key, asked = submission_key(data.get("_key", "")), set(data.get("_asked", "").split())
        return cls(key, typed, drawn_from=data.get("_state", ""), asked=asked)

    def save(self, by: Staff) -> list[Record]:
        """Nothing, with the faults noted, unless every box can be taken."""
        readings = self._readings()
        if self.faults:
            self.status = 400
            return []
        entry, data = PassSubmission(), {"readings": readings}
        questions = [each for each in entry.questions(readings) if each.digest not in self.asked]
        try:
            saved = entry.submit(
                by=by, key=self.key, data=data, drawn_from=self.drawn_from, questions=questions
            )
            return list(saved)
        except Stale as stale:
            self.drawn_from, self.stale, self.status = entry.stamp(by, {}), stale.message, stale.status
        except Unusual as unusual:
            self.questions, self.status = questions, unusual.status
            self.asked |= {question.digest for question in questions}
        except Refused as refusal:
            name = refusal.field.removeprefix(PREFIX)
            self.faults[name if name in self.typed else ""], self.status = refusal.message, refusal.status
            if isinstance(refusal, KeyReused):
                self.key = submission_key()
        return []

    def _readings(self) -> list[Reading]:
        tables = {table.name: table for table in Table.objects.select_related("currency")}
        readings, number_format = [], House.get().number_format
        for name, text in self.typed.items():
            if name not in tables:
                self.faults[""] = "One of those tables does not exist. Open the page again."
                continue
            try:
                amount = money.read(text, number_format, decimals=tables[name].currency.decimals)
            except money.BadAmount as error:
                self.faults[name] = str(error)
            else:
                readings.append(Reading(tables[name], amount))
        return readings
