from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import ApiToken
from casino.house.roles import OVERSIGHT
from casino.web.params import validated
from casino.witness import proofs
from office.witness import operations, queries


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


class ProofsView(views.APIView):
    """What `pitbook witness` asks for: proof of each entry's text, which is never served itself."""

    roles = OVERSIGHT

    @extend_schema(operation_id="journal_proofs", parameters=[ProofsQuery], responses=ProofsSerializer)
    def get(self, request: Request) -> Response:
        asked = validated(ProofsQuery, request.query_params)
        page = queries.prove(asked["after"], asked.get("challenge", ""))
        at_the_end = page.proofs and page.proofs[-1].entry == page.last
        if at_the_end and "challenge" in asked and isinstance(request.auth, ApiToken):
            operations.note_look(request.auth, last_entry=page.last, now=timezone.now())
        return Response({"last": page.last, "results": [proof._asdict() for proof in page.proofs]})

    def handle_exception(self, exc: Exception) -> Any:
        response = super().handle_exception(exc)
        if response.status_code == 401:
            response[proofs.CASINO_HEADER] = queries.casino_id()
        return response
