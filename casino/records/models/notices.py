from django.db import models

from casino.house.kinds import Evidence, State
from casino.house.models import Day, Shift, Staff
from casino.house.remarks import LongRemarkField, RemarkField
from casino.records.models.records import MAX_REASON, Record


class Notice(Evidence):
    """An alert or, if `is_exception`, something that the day's report lists and its sign-off covers."""

    kind = models.CharField(max_length=30)
    # Names the fact, where the same one could be noticed twice: `unsealed-3-41`.
    subject = models.CharField(max_length=60, null=True, unique=True)
    # What an alert is about, where several can be about one thing and code has to find them: `staff-12`.
    about = models.CharField(max_length=120, null=True)
    text = LongRemarkField()
    is_exception = models.BooleanField()
    addressee_codes = models.CharField(max_length=200)
    # One person that it is for, in place of any roles.
    addressee = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    day = models.ForeignKey(Day, models.PROTECT, null=True, related_name="+")
    shift = models.ForeignKey(Shift, models.PROTECT, null=True, related_name="+")
    record = models.ForeignKey(Record, models.PROTECT, null=True, related_name="notices")
    at = models.DateTimeField()

    class Meta:
        db_table = "notice"
        indexes = [
            models.Index(fields=["day", "at"], name="notices_by_day_and_time"),
            models.Index(fields=["kind", "id"], name="notices_of_a_kind"),
            # For someone who is seldom told anything, it is far less to read than the notices.
            models.Index(fields=["id", "addressee_codes", "addressee"], name="notices_and_addressees"),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def addressees(self) -> frozenset[str]:
        return frozenset(self.addressee_codes.split())

    def is_for(self, staff: Staff) -> bool:
        return self.addressee_id == staff.pk or staff.holds(self.addressees)


class NoticeStanding(State):
    """Lets the open notices be found without reading all that were ever raised."""

    notice = models.OneToOneField(Notice, models.PROTECT, primary_key=True, related_name="standing")
    is_open = models.BooleanField(default=True)

    class Meta:
        db_table = "notice_standing"
        indexes = [models.Index(fields=["notice"], condition=models.Q(is_open=True), name="open_notices")]


class Acknowledgement(Evidence):
    notice = models.OneToOneField(Notice, models.PROTECT, primary_key=True, related_name="acknowledgement")
    by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    by_name = models.CharField(max_length=110)
    note = RemarkField(max_length=MAX_REASON, blank=True)
    at = models.DateTimeField()

    class Meta:
        db_table = "acknowledgement"
