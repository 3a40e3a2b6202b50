"""Reading a JSON body strictly: within limits, and with no figure dropped in silence."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import IO, Any, NoReturn

from django.conf import settings
from rest_framework import exceptions, parsers

MAX_DEPTH = 10
_SURROGATE = re.compile("[\ud800-\udfff]")


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"


class StrictJSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(most + 1)
        if len(body) > most:
            raise TooLarge(f"A request holds at most {most:,} bytes.")
        try:
            data = json.loads(body.decode(), object_pairs_hook=_object, parse_constant=_no_constant)
        except RecursionError:
            _too_deep()
        except ValueError as error:
            raise exceptions.ParseError(f"The body is not JSON in UTF-8: {error}") from None
        if not isinstance(data, dict):
            raise exceptions.ParseError("Send a JSON object, with a key for each field.")
        _check(data, depth=1)
        return data


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise exceptions.ParseError(f"The key {twice[:40]!a} is given twice. Give it once.")
    return found


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


def _too_deep() -> NoReturn:
    raise exceptions.ParseError(f"The body is nested more than {MAX_DEPTH} deep.")


def _check(value: Any, depth: int) -> None:
    if isinstance(value, str) and _SURROGATE.search(value):
        raise exceptions.ParseError("The body holds half of a surrogate pair, which is not a character.")
    if isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            _too_deep()
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, depth + 1)
