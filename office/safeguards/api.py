from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house import heartbeats
from casino.house.models import ApiToken, House
from casino.house.roles import OVERSIGHT
from casino.web.params import validated
from casino.witness import proofs
from office.safeguards import operations, queries
from office.safeguards.queries import outcomes
from office.safeguards.serializers import NightlySerializer, ProofsQuery, ProofsSerializer


class NightlyView(views.APIView):
    """How verification, the backup and its second copy last went, and whether the schedule is running."""

    roles = OVERSIGHT

    @extend_schema(operation_id="nightly", responses=NightlySerializer)
    def get(self, request: Request) -> Response:
        now = timezone.now()
        found = {**outcomes(House.get(), now), "schedule": heartbeats.schedule(now)}
        return Response(NightlySerializer(found).data)


class ProofsView(views.APIView):
    """What `pitbook witness` asks for: proof of each entry's text, which is never served itself."""

    roles = OVERSIGHT

    @extend_schema(operation_id="journal_proofs", parameters=[ProofsQuery], responses=ProofsSerializer)
    def get(self, request: Request) -> Response:
        asked = validated(ProofsQuery, request.query_params)
        page = queries.journal_proofs(asked["after"], asked.get("challenge", ""))
        at_the_end = page.proofs and page.proofs[-1].entry == page.last
        if at_the_end and "challenge" in asked and isinstance(request.auth, ApiToken):
            operations.note_witness_look(request.auth, last_entry=page.last, now=timezone.now())
        return Response({"last": page.last, "results": [proof._asdict() for proof in page.proofs]})

    def handle_exception(self, exc: Exception) -> Any:
        response = super().handle_exception(exc)
        if response.status_code == 401:
            response[proofs.CASINO_HEADER] = queries.casino_id_for_witness()
        return response
