"""Signing in, what a page may load, and the limits on a request. See docs/security.md."""

import environ

from casino.refusals import Invalid


def _whole_number(variable: str, default: int) -> int:
    text = environ.Env().str(variable, default="").strip() or str(default)
    if not (text.isdecimal() and len(text) < 10):
        raise Invalid(f"{variable} is “{text}”. Give a whole number, or 0 for no limit.")
    return int(text)


AUTH_USER_MODEL = "house.Account"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "casino.house.access.StaffBackend"]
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
        # Stylesheets draw a few icons from data: addresses.
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

REQUESTS_A_MINUTE = _whole_number("PITBOOK_REQUESTS_A_MINUTE", 3000)
MAX_REQUEST_BYTES = 10 * 1024 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
