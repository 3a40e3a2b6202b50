from rest_framework import serializers

from casino.house import heartbeats
from casino.witness import proofs
from office.safeguards.queries import Condition, CopyCondition


class ProofsQuery(serializers.Serializer):
    after = serializers.IntegerField(min_value=0, max_value=10**18, default=0, help_text="An entry's number.")
    challenge = serializers.CharField(
        max_length=64, required=False, help_text="Any text of the caller's own."
    )


class ProofSerializer(serializers.Serializer):
    entry = serializers.IntegerField()
    hash = serializers.CharField()
    answer = serializers.CharField(
        help_text="Half the HMAC-SHA-256 of the entry's text, under the challenge."
    )
    follows = serializers.BooleanField(help_text="Its hash follows from its text and the entry before it.")


class ProofsSerializer(serializers.Serializer):
    last = serializers.IntegerField(help_text="The number of the journal's last entry.")
    results = ProofSerializer(many=True, help_text=f"At most {proofs.ENTRIES_A_PAGE:,}, oldest first.")


class NightlyOutcomeSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Condition.values)
    succeeded_at = serializers.DateTimeField(allow_null=True, help_text="When it last went well.")
    anchor = serializers.CharField(allow_null=True, help_text="Where the journal ended then.")
    finished_at = serializers.DateTimeField(allow_null=True, help_text="When it last ended, well or not.")
    failure = serializers.CharField(allow_null=True)


class NightlyScheduleSerializer(serializers.Serializer):
    state = serializers.ChoiceField(heartbeats.State.values)
    succeeded_at = serializers.DateTimeField(allow_null=True, help_text="When it was last known to work.")
    silent = serializers.ChoiceField(
        ["beat", "worker"], allow_null=True, help_text="While it is late, the part to look at."
    )


class SecondCopyOutcomeSerializer(NightlyOutcomeSerializer):
    state = serializers.ChoiceField(CopyCondition.values)
    url = serializers.CharField(allow_null=True, help_text="Where it goes, as `pitbook restore` takes it.")
    host_key = serializers.CharField(allow_null=True, help_text="The SFTP server's pinned fingerprint.")
    name = serializers.CharField(allow_null=True, help_text="The last copy that arrived.")
    current_at = serializers.DateTimeField(allow_null=True, help_text="When it last held everything.")


class NightlySerializer(serializers.Serializer):
    verification = NightlyOutcomeSerializer()
    backup = NightlyOutcomeSerializer()
    second_copy = SecondCopyOutcomeSerializer()
    schedule = NightlyScheduleSerializer()


class SecondCopySerializer(serializers.Serializer):
    url = serializers.CharField(help_text="As `pitbook restore` takes it. Blank once copying is stopped.")
    host_key = serializers.CharField(help_text="The fingerprint that is pinned for an SFTP server.")
    shares_disk = serializers.BooleanField(help_text="The folder is on the records' own disk, or on none.")
