"""Choosing where the second copy goes, and stopping it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from django.urls import reverse
from rest_framework import serializers

from casino.backup.copies import targets
from casino.backup.copies.targets import Kind, Target
from casino.house.models import Staff
from casino.house.queries import require
from casino.records.models import JournalEntry
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from casino.web.fields import ReasonField
from casino.web.submissions import PageOptions, Submission
from office.safeguards import operations, queries
from office.safeguards.models import SecondCopy
from office.safeguards.serializers import SecondCopySerializer

SECRETS = ("password", "private_key", "access_key", "secret_key")
_NEVER_SHOWN = "It is never shown again, so it is typed each time."


def _optional(most: int, help_text: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(
        max_length=most, required=False, allow_blank=True, help_text=help_text, **options
    )


def _secret(**style: str) -> dict[str, Any]:
    return {"write_only": True, "style": {"input_type": "password", **style}}


class SecondCopySubmission(Submission):
    Output = SecondCopySerializer
    acts_on = ()
    usual = None

    def after(self, answer: Any) -> str:
        return reverse("setup-second-copy")


class TargetSubmission(SecondCopySubmission):
    button = "Try it and save"
    operation = operations.set_second_copy
    private = True
    kind: ClassVar[Kind]
    # Takes the fields that are not secret.
    locate: ClassVar[Callable[..., Target]]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        if (copy := queries.second_copy()) is None:
            return PageOptions()
        initial = copy.target.parts if copy.target.kind is self.kind else {}
        return PageOptions(facts=[("In place of", copy.url)], initial=dict(initial))

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> SecondCopy:
        """`submit` has checked the PIN. The target is not contacted on a repeat of the key."""
        require(ctx.by, self.roles)
        secrets = {name: text for name in SECRETS if (text := data.pop(name, ""))}
        host_key = data.pop("host_key", "")
        target = replace(type(self).locate(**data), host_key=host_key, secrets=secrets)
        if self.kind is Kind.SFTP and not secrets:
            raise Invalid("Give a password or a private key.", field="password")
        is_repeat = JournalEntry.objects.filter(by=ctx.by, key=ctx.key).exists()
        trial = operations.Trial(target) if is_repeat else operations.try_target(target)
        return operations.set_second_copy(ctx, trial=trial)


class CopyToFolder(TargetSubmission):
    """Copy the backups to a folder of the server's, on a share or a second disk. It is tried first."""

    code, path, title = "copy-to-folder", "setup/second-copy-folders", "Second copy in a folder"
    kind, locate = Kind.FOLDER, targets.folder

    class Input(serializers.Serializer):
        folder = serializers.CharField(
            max_length=300, help_text="Where the server has mounted a share or a disk, such as /mnt/backups."
        )


class CopyToServer(TargetSubmission):
    """Copy the backups to an SFTP server. It is tried first, and its host key is pinned."""

    code, path, title = "copy-to-sftp", "setup/second-copy-servers", "Second copy on an SFTP server"
    kind, locate = Kind.SFTP, targets.sftp

    class Input(serializers.Serializer):
        host = serializers.CharField(label="Server", max_length=253, help_text="Its name or IP address.")
        port = serializers.IntegerField(min_value=1, max_value=65535, default=targets.SSH_PORT)
        user = serializers.CharField(max_length=100)
        folder = _optional(300, "It must be there already. Without a first /, it starts at the user's own.")
        password = _optional(
            500, f"Or the private key's passphrase. {_NEVER_SHOWN}", trim_whitespace=False, **_secret()
        )
        host_key = serializers.RegexField(
            r"^SHA256:[A-Za-z0-9+/]{43}$",
            required=False,
            allow_blank=True,
            help_text="Its SHA256 fingerprint. Left blank, a new server's own is pinned.",
            error_messages={"invalid": "Give SHA256: and the 43 characters after it, as ssh-keygen -l does."},
        )
        private_key = _optional(
            16_000, "In place of a password: the whole file.", **_secret(base_template="textarea.html")
        )


class CopyToBucket(TargetSubmission):
    """Copy the backups to an S3 bucket, of Amazon's or any other. It is tried first."""

    code, path, title = "copy-to-s3", "setup/second-copy-buckets", "Second copy in an S3 bucket"
    kind, locate = Kind.S3, targets.s3

    class Input(serializers.Serializer):
        endpoint = serializers.CharField(
            max_length=300, help_text="Such as https://s3.eu-west-2.amazonaws.com"
        )
        region = _optional(40, "Left blank, the service is asked.")
        bucket = serializers.CharField(max_length=63, help_text="It must be there already.")
        folder = _optional(300, "Within the bucket.")
        access_key = serializers.CharField(
            max_length=200, help_text="It must list, write, read and delete there.", **_secret()
        )
        secret_key = serializers.CharField(max_length=500, help_text=_NEVER_SHOWN, **_secret())


class StopCopy(SecondCopySubmission):
    """Stop copying the backups, and forget the credentials. The copies that have been sent stay."""

    code, path, title = "stop-second-copy", "setup/second-copy-stops", "Stop the second copy"
    button = "Stop copying"
    operation = operations.stop_second_copy

    class Input(serializers.Serializer):
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        warning = "A lost disk would then take all that is entered from now on. The copies already sent stay."
        return PageOptions(facts=[("Copied to", str(queries.second_copy() or "Nowhere"))], warnings=[warning])
