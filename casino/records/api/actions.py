"""What can be done to a record of any form. These have pages of their own, so they have no entry code."""

from typing import Any

from rest_framework import serializers

from casino.records import notices, operations, signing
from casino.records.api.shapes import NoticeSerializer
from casino.records.entries import Entry
from casino.records.fields import NumberedRowField, ReasonField, RecordField, SignerField, StaffField
from casino.records.models import Notice
from casino.records.places import PLACES


class NoticeField(NumberedRowField):
    model = Notice


class ShownSerializer(serializers.Serializer):
    """A record as the signer saw it."""

    id = serializers.IntegerField(min_value=1, max_value=10**18)
    digest = serializers.CharField(max_length=64)

    def to_internal_value(self, data: Any) -> signing.Shown:
        return signing.Shown(**super().to_internal_value(data))


class PlaceOnRecords(serializers.Serializer):
    records = serializers.ListField(
        child=ShownSerializer(), source="shown", min_length=1, max_length=signing.MAX_TOGETHER
    )
    place = serializers.ChoiceField(list(PLACES))


class Sign(Entry):
    """Sign one place on one or more records with one PIN: all of them, or none."""

    path, title = "signatures", "Sign"
    operation = signing.sign

    class Input(PlaceOnRecords):
        signer = SignerField()


class MarkNobody(Entry):
    """Say that nobody is available for a place. This is an exception, and two people must still sign."""

    path, title = "nobody-available", "Nobody available"
    operation = signing.mark_nobody

    class Input(PlaceOnRecords):
        reason = ReasonField()
        signer = SignerField()


class Attest(Entry):
    """A manager and a witness vouch for a signer who did the work and has gone home."""

    path, title = "attestations", "Attest"
    operation = signing.attest

    class Input(PlaceOnRecords):
        absent = StaffField()
        reason = ReasonField()
        manager = SignerField()
        witness = SignerField()


class Void(Entry):
    """Void a record. The answer is the void, which may need a second signature before it takes effect."""

    path, title = "voids", "Void"
    operation = operations.void

    class Input(serializers.Serializer):
        record = RecordField()
        reason = ReasonField()
        signer = SignerField()


class Override(Entry):
    """A manager, as `signer`, lets someone else finish what a dealer or inspector began."""

    path, title = "overrides", "Change of staff"
    operation = operations.override

    class Input(serializers.Serializer):
        record = RecordField()
        place = serializers.ChoiceField(list(PLACES))
        staff = StaffField()
        reason = ReasonField()
        signer = SignerField()


class Acknowledge(Entry):
    """Acknowledge a notice that is addressed to one of the caller's roles."""

    path, title = "acknowledgements", "Acknowledge"
    operation = notices.acknowledge
    Output = NoticeSerializer

    class Input(serializers.Serializer):
        notice = NoticeField()
        note = ReasonField(required=False)


ACTIONS = {
    "sign": Sign(),
    "mark-nobody": MarkNobody(),
    "attest": Attest(),
    "void": Void(),
    "override": Override(),
    "acknowledge": Acknowledge(),
}
