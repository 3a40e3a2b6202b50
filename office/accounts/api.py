"""The lists of API tokens. None shows a token's secret."""

from django.db.models import QuerySet
from django.utils import timezone

from casino.house.models import ApiToken
from casino.house.roles import EVERYONE, SETUP_READERS
from casino.web.access import staff_of
from casino.web.api.base import ListView
from office.accounts import queries
from office.accounts.serializers import StaffTokenSerializer, TokenSerializer


class TokenList(ListView):
    """Your own tokens that still work."""

    roles = EVERYONE
    serializer_class = TokenSerializer
    queryset = ApiToken.objects.none()

    def get_queryset(self) -> QuerySet[ApiToken]:
        return queries.live_tokens(staff_of(self.request), now=timezone.now())


class StaffTokenList(ListView):
    """Everyone's tokens that still work."""

    roles = SETUP_READERS
    serializer_class = StaffTokenSerializer
    queryset = ApiToken.objects.none()

    def get_queryset(self) -> QuerySet[ApiToken]:
        return ApiToken.objects.filter(expires_at__gt=timezone.now()).select_related("account")
