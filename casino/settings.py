"""Django settings, by subject. A house changes them through the environment alone."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import django_stubs_ext
import environ

from casino import logs
from casino.home import DATABASE_FILE, PEPPER_FILE, PEPPER_VARIABLE, find_home, keep_private, secret
from casino.refusals import Invalid

django_stubs_ext.monkeypatch()
env = environ.Env()

# What the site is made of.

PACKAGE = Path(__file__).resolve().parent

INSTALLED_APPS = [
    "office",
    "floats",
    "surveillance",
    "tables",
    "casino.web",
    "casino.records",
    "casino.house",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "casino.web.middleware.HealthMiddleware",
    "casino.web.middleware.CompressionMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "casino.web.middleware.PolicyMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "casino.web.middleware.FaultMiddleware",
    "casino.web.middleware.LimitsMiddleware",
    "casino.tls.middleware.https_only",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "casino.web.middleware.redirects_for_scripts",
    "casino.web.middleware.IdleMiddleware",
    "casino.web.middleware.HouseMiddleware",
    "casino.web.middleware.log_visitors_reads",
    "casino.web.middleware.ScreenMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "office.urls"

# A wheel carries the templates inside this package; a checkout has them beside it.
_TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "office.navigation.navigation",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

USE_TZ = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en-gb"
USE_I18N = False


# Where a casino's data is: its home, its secrets and its database.

HOME = find_home()
SECRET_KEY = secret(HOME, variable="PITBOOK_SECRET_KEY", file="secret-key")
PIN_PEPPER_IS_NEW = not (env.ENVIRON.get(PEPPER_VARIABLE) or (HOME / PEPPER_FILE).exists())
PIN_PEPPER = secret(HOME, variable=PEPPER_VARIABLE, file=PEPPER_FILE)

DATABASES: dict[str, dict[str, Any]]
if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / DATABASE_FILE}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["ENGINE"] = "casino.records.sqlite3"
    DATABASES["default"]["OPTIONS"] = {
        "timeout": 30,
        "transaction_mode": "IMMEDIATE",
        # Without recursive triggers, INSERT OR REPLACE deletes a row unseen by its guard.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON; "
        "PRAGMA secure_delete=ON",
    }
else:
    # PostgreSQL's own URLs name a socket's folder as the host, with %2F for each slash.
    DATABASES["default"]["HOST"] = unquote(DATABASES["default"].get("HOST", ""))
    DATABASES["default"]["OPTIONS"] = {
        # A database that has gone silent is given up in seconds, where the system would take many minutes.
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 20_000,
        # The same from its side, so that a machine which dies holding the write lock soon lets go of it.
        "options": "-c tcp_keepalives_idle=10 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=2 "
        "-c lock_timeout=30s "
        # No page's query runs for long enough to be worth compiling, or starting more processes for.
        "-c jit=off -c max_parallel_workers_per_gather=0",
    } | DATABASES["default"].get("OPTIONS", {})
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
# The PostgreSQL role that serves. `migrate` grants it what it needs.
DATABASE_ROLE = env.str("PITBOOK_DATABASE_ROLE", default="")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"


# Where the nightly backups go, and how many stay.

# A relative path is taken from the home, because the server and its worker may be started anywhere.
BACKUP_DIR = HOME / Path(os.environ.get("PITBOOK_BACKUP_DIR") or "backups").expanduser()
# As it was typed. A mistake here fails the nightly backup, where a manager sees it, and stops nothing else.
BACKUPS_KEPT = os.environ.get("PITBOOK_BACKUPS_KEPT") or "14"


# A casino's files are for their owner alone. It is done here, because every program loads the settings.

_database = DATABASES["default"]
# Those that could not be made private, as on a disk that has no permissions. `serve` warns of them.
FILES_LEFT_OPEN = keep_private(
    HOME,
    database=Path(_database["NAME"]) if _database["ENGINE"].endswith("sqlite3") else None,
    backups=BACKUP_DIR,
)


# How the site is reached, and where its background work goes.

DEBUG = False
ALLOWED_HOSTS = env.list("PITBOOK_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
# Set by `pitbook demo`. One-tap sign-in needs this and a house that is marked as practice.
SERVING_DEMO = env.bool("PITBOOK_SERVING_DEMO", default=False)
# Set by `serve` and `demo` when they speak HTTPS: "authority" for the house's authority, "own" for its own
# certificate. They send no HSTS, which would keep a tablet from the page where it comes to trust the server.
SERVING_TLS = env.str("PITBOOK_SERVING_TLS", default="")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = bool(SERVING_TLS)
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", default="")

try:
    TLS_PROXIES = [ip_network(proxy.strip()) for proxy in env.list("PITBOOK_TLS_PROXY", default=[])]
except ValueError:
    raise Invalid(
        "PITBOOK_TLS_PROXY must be the proxy's IP address, or several, or a network: 127.0.0.1,10.0.5.0/24"
    ) from None
if TLS_PROXIES:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    # Whole names only: a wildcard would let any neighbour in the domain post forms here.
    CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in ALLOWED_HOSTS if not host.startswith((".", "*"))]


# Signing in, what a page may load, and the limits on a request. See docs/operate/security.md.


def _whole_number(variable: str, default: int) -> int:
    text = env.str(variable, default="").strip() or str(default)
    if not (text.isdecimal() and len(text) < 10):
        raise Invalid(f"{variable} is “{text}”. Give a whole number, or 0 for no limit.")
    return int(text)


AUTH_USER_MODEL = "house.Account"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "casino.web.access.StaffBackend"]
PASSWORD_HASHERS = ["casino.house.hashing.PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "sign-in"
SESSION_COOKIE_AGE = 16 * 3600
IDLE_MINUTES = _whole_number("PITBOOK_IDLE_MINUTES", 30)
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
# By number and address together: a pit's tablets share an address, and one typist must not lock them all.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_FORM_FIELD = "username"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
# Or someone who kept trying the right password would never be let in.
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        # Stylesheets draw a few icons from data: URLs.
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'"],
        "manifest-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

REQUESTS_A_MINUTE = _whole_number("PITBOOK_REQUESTS_A_MINUTE", 3000)
MAX_REQUEST_BYTES = 10 * 1024 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000


# The REST API and its description.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "casino.web.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": [
        "casino.web.access.HasRole",
        "casino.web.access.KnownFilters",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["casino.web.api.parsers.StrictJSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "casino.web.pagination.CursorPagination",
    "DEFAULT_SCHEMA_CLASS": "casino.web.api.openapi.SchemaWithRefusals",
    "EXCEPTION_HANDLER": "casino.web.errors.handle_api_exception",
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


# How soon scheduled work that has stopped is noticed.

_given = os.environ.get("PITBOOK_SILENCE_SECONDS", "").strip() or "180"
if not (_given.isdecimal() and len(_given) < 6 and int(_given) >= 6):
    raise Invalid(f"PITBOOK_SILENCE_SECONDS is “{_given}”. Give a whole number of seconds, from 6 to 99999.")
SILENCE_SECONDS = int(_given)


# Where mail is handed in. See docs/operate/mail.md.

# As they were typed. A mistake here fails the mail, where a manager sees it, and stops nothing else.
MAIL_SERVER = os.environ.get("PITBOOK_MAIL_SERVER", "").strip()
MAIL_FROM = os.environ.get("PITBOOK_MAIL_FROM", "")


# The operator's log.

LOGGING = logs.CONFIG
