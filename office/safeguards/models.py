from django.db import models

from casino.backup.copies.targets import MAX_URL, Target
from casino.house.kinds import Working
from casino.house.models import Staff


class NightlyRun(Working):
    """The last gaming day on which a nightly task ran to its end."""

    task = models.CharField(max_length=60, primary_key=True)
    day = models.DateField()

    class Meta:
        db_table = "nightly_run"


class Safeguard(Working):
    """How the nightly verification, or the nightly backup, last went."""

    class Task(models.TextChoices):
        VERIFICATION = "verification"
        BACKUP = "backup"

    task = models.CharField(max_length=20, choices=Task, primary_key=True)
    # No worker begins it before this moment, nor twice for one gaming day once it has had its answer.
    not_before = models.DateTimeField()
    answered_for = models.DateField(null=True)
    finished_at = models.DateTimeField(null=True)
    # Blank if the last run went well.
    failure = models.TextField(blank=True)
    succeeded_at = models.DateTimeField(null=True)
    # Where the journal ended at the last run that went well.
    anchor = models.CharField(max_length=90, blank=True)

    class Meta:
        db_table = "safeguard"


class SecondCopy(Working):
    """Where backups are copied to, and how that last went. There is at most one row."""

    # Blank once copying has been stopped.
    url = models.CharField(max_length=MAX_URL, blank=True)
    host_key = models.CharField(max_length=60, blank=True)
    # JSON, under the pepper.
    secrets = models.TextField(blank=True)
    shares_disk = models.BooleanField(default=False)
    set_at = models.DateTimeField()
    # The next try is then, or as soon as the recovery key in use is not the one of the last try.
    next_at = models.DateTimeField()
    recipient = models.CharField(max_length=100, blank=True)
    finished_at = models.DateTimeField(null=True)
    failure = models.TextField(blank=True)
    # The last copy that arrived and was read back.
    name = models.CharField(max_length=120, blank=True)
    succeeded_at = models.DateTimeField(null=True)
    anchor = models.CharField(max_length=90, blank=True)
    # A digest of what it holds that is not in the journal.
    digest = models.CharField(max_length=64, blank=True)
    # The last moment at which it is known to have held everything.
    current_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "second_copy"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_second_copy")]

    def __str__(self) -> str:
        return self.url or "there is none now"

    @property
    def target(self) -> Target:
        """Without its secrets."""
        return Target(self.url, self.host_key)


class WitnessLook(Working):
    """When the holder of one token last had the journal proved to its end."""

    # The token's id. It is no foreign key, since the look is still shown once the token has been revoked.
    token = models.BigIntegerField(primary_key=True)
    token_name = models.CharField(max_length=60)
    staff = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    at = models.DateTimeField()
    last_entry = models.BigIntegerField()

    class Meta:
        db_table = "witness_look"
