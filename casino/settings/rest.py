"""The REST API and its description."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "casino.house.api_access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": [
        "casino.house.api_access.HasRole",
        "casino.house.api_filters.KnownFilters",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["casino.house.api_parsing.StrictJSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "casino.house.api_access.Paging",
    "DEFAULT_SCHEMA_CLASS": "casino.house.api_schema.SchemaWithRefusals",
    "EXCEPTION_HANDLER": "casino.house.api_access.explain",
    # A shift's time is the house's. REST framework would take one with an offset, and drop the offset.
    "TIME_INPUT_FORMATS": ["%H:%M", "%H:%M:%S"],
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Pitbook API",
    "DESCRIPTION": (
        "Send `Authorization: Bearer <token>` with a token from My account, and an `Idempotency-Key` with "
        "every POST that saves something. Amounts are decimal strings in major units."
    ),
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay inline: many forms have a `kind`, each with choices of its own.
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
