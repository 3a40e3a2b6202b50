from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

import django_filters
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import clock_day
from casino.house.roles import SENIOR, VISITORS, Role
from casino.web.fields import NearDateField
from casino.web.filters import NameFilter
from casino.web.params import validated

PACK_READERS = SENIOR | VISITORS | {Role.AUDITOR}


class PackQuery(serializers.Serializer):
    since = NearDateField(required=False, help_text="The first gaming day. By default, a week is given.")
    until = NearDateField(required=False, help_text="The last, which is included. By default, today.")
    register = serializers.CharField(
        required=False, max_length=60, help_text="To give the forms of only one."
    )


def pack_choice(query: Mapping[str, Any]) -> tuple[date, date, str]:
    given = validated(PackQuery, query)
    until = given.get("until", max(clock_day(timezone.now()), given.get("since", date.min)))
    return given.get("since", until - timedelta(days=6)), until, given.get("register", "")


class VisitorSerializer(serializers.Serializer):
    number = serializers.CharField(
        help_text="What they sign in with. Send it to `setup/invitations` for a link."
    )
    name = serializers.CharField()
    until = serializers.DateTimeField(source="visit_ends_at")
    may_sign_in = serializers.SerializerMethodField()

    def get_may_sign_in(self, visitor: Staff) -> bool:
        return visitor.may_sign_in(timezone.now())


class ReadFilter(django_filters.FilterSet):  # type: ignore[misc]
    visitor = NameFilter("visitor__number")


class VisitorReadSerializer(serializers.Serializer):
    visitor = serializers.CharField(source="visitor.number")
    at = serializers.DateTimeField()
    url = serializers.CharField()
    refused = serializers.BooleanField(source="was_refused")
