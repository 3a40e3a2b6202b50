from django.db import models

from casino.house.kinds import State
from casino.house.remarks import RemarkField
from casino.records.models import Body, Record
from tables.logbook.models import MAX_ACCOUNT


class Suspicion(Body):
    grounds = RemarkField(max_length=MAX_ACCOUNT)
    noticed_on = models.DateField("first noticed")
    due_on = models.DateField("to be decided by")

    class Meta:
        db_table = "suspicion"


class Outcome(models.TextChoices):
    LOOKING = "looking", "Being looked into"
    TO_REPORT = "to_report", "To be reported"
    REPORTED = "reported", "Reported"
    NO_REPORT = "no_report", "Not to be reported"


ENDINGS = (Outcome.REPORTED, Outcome.NO_REPORT)


class SuspicionDecision(Body):
    suspicion = models.ForeignKey(Record, models.PROTECT, related_name="+")
    outcome = models.CharField("decision", max_length=10, choices=Outcome)
    reasons = RemarkField(max_length=MAX_ACCOUNT)
    due_on = models.DateField("new deadline", null=True)
    filed_on = models.DateField("reported on", null=True)
    reference = models.CharField("the authority’s reference", max_length=80, blank=True)

    class Meta:
        db_table = "suspicion_decision"


class SuspicionStanding(State):
    suspicion = models.OneToOneField(Suspicion, models.PROTECT, primary_key=True, related_name="standing")
    # Blank until a compliance officer has written anything.
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    # Null once it has ended.
    due_on = models.DateField(null=True, db_index=True)
    reference = models.CharField(max_length=80, blank=True)

    class Meta:
        db_table = "suspicion_standing"

    @property
    def in_words(self) -> str:
        return self.get_outcome_display() or "No decision yet"
