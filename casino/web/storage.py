"""The static files' storage."""

from functools import cache
from typing import Any

from django.contrib.staticfiles.storage import StaticFilesStorage


class StaticStorage(StaticFilesStorage):
    """Every page names a dozen files, so each one's URL is worked out once."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._url = cache(super().url)

    def url(self, name: str | None) -> str:
        return self._url(name)
