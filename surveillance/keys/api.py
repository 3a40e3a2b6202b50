from casino.house.roles import VISITORS
from casino.web.api.base import ListView
from surveillance.keys import queries
from surveillance.keys.record_types import KEY_READERS
from surveillance.keys.serializers import KeySerializer


class KeyList(ListView):
    """The house's keys, and who has each."""

    roles = KEY_READERS | VISITORS
    serializer_class = KeySerializer
    queryset = queries.all_keys()
