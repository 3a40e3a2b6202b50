"""Asking for the PIN of whoever is signed in at a screen that anybody may be using."""

from dataclasses import dataclass
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from casino.house import hashing
from casino.house.models import ApiToken
from casino.records import pins
from casino.records.operations import Pin
from casino.refusals import Forbidden, NoPin, PinNeeded, Refused
from casino.web import passwords
from casino.web.access import staff_of
from casino.web.redirects import back_url

# Counted from when it was given, however much is done meanwhile.
RECENT_PIN_LASTS = timedelta(minutes=5)
_PIN_GIVEN_AT = "pin_given_at"
# Like every PIN's box, it ends in ":pin", and so is left out of whatever keeps a form.
OWN_PIN_FIELD = "own:pin"


# With no repr, because the answer is a PIN or a password.
@dataclass(repr=False)
class BrowserScreen:
    request: HttpRequest
    answer: str = ""
    _is_right: bool = False

    def is_confirmed(self, pin: Pin) -> bool:
        # REST framework leaves the token here. It is its owner's own credential, and stands for the PIN.
        if isinstance(getattr(self.request, "auth", None), ApiToken):
            return True
        since = timezone.now().timestamp() - self.request.session.get(_PIN_GIVEN_AT, 0)
        return pin is Pin.RECENT and 0 <= since < RECENT_PIN_LASTS.total_seconds()

    def confirm(self, pin: Pin) -> None:
        if self._is_right:
            return
        try:
            self._check(self.answer or self.request.POST.get(OWN_PIN_FIELD, ""))
        except Refused as refusal:
            refusal.field = "pin"
            raise PinNeeded(refusal) from refusal
        self._is_right = True
        if pin is Pin.RECENT:
            self.request.session[_PIN_GIVEN_AT] = timezone.now().timestamp()

    def _check(self, answer: str) -> None:
        """A password is never all digits, so one box takes either."""
        staff = staff_of(self.request)
        if not answer:
            raise NoPin("Being signed in is not enough for this. Give your PIN or password.")
        if answer.isdecimal():
            pins.check_pin(staff, answer[: hashing.MAX_PASSWORD], now=timezone.now())
        elif staff.account.has_two_step:
            raise Forbidden("With two-step sign-in a password is not enough. Give your PIN.")
        else:
            passwords.confirm(self.request, answer[: hashing.MAX_PASSWORD + 1])


def ask_for_pin(request: HttpRequest, error: PinNeeded) -> HttpResponse:
    """A page with no box for the PIN is followed by one that sends the same form again, with it."""
    again = [
        (name, text)
        for name, texts in request.POST.lists()
        for text in texts
        if name not in (OWN_PIN_FIELD, "csrfmiddlewaretoken")
    ]
    wrong = "" if isinstance(error.refusal, NoPin) else error.refusal.message
    context = {"needed": error, "again": again, "wrong": wrong, "back": back_url(request)}
    return render(request, "records/ask_pin.html", context, status=error.refusal.status)


def forget_recent_pin(request: HttpRequest) -> None:
    """For when the screen is handed to someone else."""
    request.session.pop(_PIN_GIVEN_AT, None)
