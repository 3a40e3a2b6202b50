"""A submission's fields as controls, with what has been typed into them and what was wrong with it."""

import json
import re
import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from rest_framework import serializers
from rest_framework.fields import empty

from casino.house.models import Staff
from casino.house.roles import FLOAT_READERS
from casino.records import canonical
from casino.records.operations import KeyReused, Pin
from casino.refusals import Invalid, Refused
from casino.web import controls, fields
from casino.web.controls import Control, Pieces, SignerControl, Typed, Unreadable
from casino.web.player_picker import PlayerPicker
from casino.web.staleness import as_validated
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import Check, Figure, Question, up_to_par

PAPER = ("paper_number", "happened_at")
# Tells the browser which half-entered form it may now forget.
SENT_COOKIE = "pitbook_sent"
MOST_IN_A_LINE = 5
# Of a round's key, leaving room for each of its forms' own ending.
MOST_OF_A_KEY = 64


@dataclass(frozen=True)
class Button:
    """A proposal. It carries its own figures, so that what is sent is what was on the screen."""

    label: str
    detail: str
    typed: str


@dataclass(frozen=True)
class Fold:
    label: str
    controls: Sequence[Control]
    is_open: bool


def _in_a_line(some: Sequence[Control]) -> str:
    """What a fold holds, so that nobody opens it only to look."""
    labels = [control.label for control in some]
    more = [f"{len(labels) - MOST_IN_A_LINE} more"] if labels[MOST_IN_A_LINE:] else []
    return " · ".join([*labels[:MOST_IN_A_LINE], *more])


def submission_key(sent: str = "") -> str:
    """The key that came with a form, or a fresh one."""
    return sent if re.fullmatch("[A-Za-z0-9_-]{8,100}", sent) else secrets.token_urlsafe(18)


def control_for(name: str, field: serializers.Field, page: PageOptions) -> type[Control]:
    if own := getattr(field, "control", None):
        return cast(type[Control], own)
    if isinstance(field, fields.KnownPlayerField):
        return PlayerPicker
    if isinstance(field, fields.SignerField):
        return SignerControl
    if isinstance(field, fields.PiecesField):
        return Pieces
    if isinstance(field, serializers.ListField):
        typed_in = isinstance(field.child, serializers.CharField) and name not in page.choices
        return controls.TextList if typed_in else controls.Checkboxes
    if isinstance(field, serializers.MultipleChoiceField):
        return controls.Checkboxes
    if name in page.choices or isinstance(field, serializers.ChoiceField | fields.RowField):
        return controls.Choice
    if isinstance(field, fields.AmountField):
        return controls.Amount
    if isinstance(field, fields.RateField):
        return controls.Rate
    if isinstance(field, fields.MomentField):
        return controls.Moment
    if isinstance(field, serializers.BooleanField):
        return controls.Switch
    return controls.TextArea if controls.TextArea.suits(field) else Control


class FormState:
    """What a page carries from one try at sending it to the next. `records/form_state.html` draws it."""

    def __init__(self, drawn_from: str = "", prefix: str = "") -> None:
        # One of a round's forms has this before the name of each input, and after the page's key.
        self.prefix = prefix
        self.key = submission_key()
        # The stamp of the state that it shows (see `staleness`), and the message if that has changed since.
        self.drawn_from, self.stale = drawn_from, ""
        # What it is asking about, and the digests of all that it has asked about.
        self.questions: Sequence[Question] = ()
        self.asked: set[str] = set()

    def restore(self, sent: Typed) -> None:
        self.drawn_from = sent.get(f"{self.prefix}_state", [self.drawn_from])[-1]
        self.key = submission_key(sent.get("_key", [""])[-1])
        if self.prefix:
            self.key = f"{self.key[:MOST_OF_A_KEY]}-{self.prefix}"
        self.asked = set(sent.get(f"{self.prefix}_asked", [""])[-1].split())

    def renew_key(self) -> None:
        self.key = submission_key()

    def unasked(self, questions: Sequence[Question]) -> list[Question]:
        return [question for question in questions if question.digest not in self.asked]

    def ask(self, questions: Sequence[Question]) -> None:
        self.questions = questions
        self.asked |= {question.digest for question in questions}

    def refuse(self, refusal: Refused) -> None:
        if isinstance(refusal, KeyReused):
            self.renew_key()

    def redirect(self, request: HttpRequest, url: str) -> HttpResponse:
        """After a successful submission. The cookie lets the browser forget what was typed."""
        response = HttpResponseRedirect(url)
        response.set_cookie(SENT_COOKIE, self.key, samesite="Strict", secure=request.is_secure())
        return response


class SubmissionForm(FormState):
    def __init__(
        self,
        submission: Submission,
        page: PageOptions,
        viewer: Staff,
        *,
        drawn_from: str = "",
        prefix: str = "",
        typed: Typed | None = None,
    ) -> None:
        """The forms of a round share their `typed`."""
        super().__init__(drawn_from, prefix)
        self.submission, self.page, self.viewer = submission, page, viewer
        self.typed: Typed = {} if typed is None else typed
        self.error = ""
        unseen = {*submission.subject, *submission.carried, *page.omit}
        as_read = page.prefixed(prefix) if prefix else page
        self.controls = {
            name: control_for(name, field, page)(prefix + name, field, as_read, self.typed)
            for name, field in submission.serializer()().fields.items()
            if name not in unseen and not field.read_only
        }
        self.signers = [control for control in self.controls.values() if isinstance(control, SignerControl)]
        for signer in self.signers:
            signer.viewer = viewer.number
        # What was wrong with the PIN of whoever is signed in.
        self.pin_error = ""

    def start(self, query: Mapping[str, str]) -> None:
        """Fill in the first values. The URL may make a choice, but never gives a figure."""
        self.typed.update(self._first_values())
        for name, control in self.controls.items():
            if name in query and _may_come_from_url(control, query[name]):
                self.typed[control.name] = [query[name]]

    def fill_in(self, sent: Typed) -> None:
        self.restore(sent)
        self.typed.update(sent)

    def start_again(self, names: Collection[str]) -> None:
        """Put these fields back to the page's first values."""
        own = {self.prefix + name for name in names}
        for name in [each for each in self.typed if each.partition(":")[0] in own]:
            del self.typed[name]
        self.typed.update(self._write({name: self.page.initial.get(name) for name in names}))

    def _first_values(self) -> Typed:
        defaults = {name: c.field.default for name, c in self.controls.items()}
        values = {name: value for name, value in defaults.items() if not callable(value)}
        # A blind count is as often written on someone else's sign-in, so its author always taps a name.
        for signer in [] if self.submission.blind else self.signers[:1]:
            offered = [option.value for option in signer.options]
            if self.viewer.number in offered and signer.field.required:
                values[signer.name] = self.viewer.number
        return self._write(values | self.page.initial)

    def apply_proposal(self, proposal: str) -> None:
        """Put a tapped proposal's figures over what was typed."""
        try:
            # Encoding refuses lone surrogates, which JSON can spell and no page can show.
            typed = json.loads(proposal).items()
            self.typed.update({name: [text.encode().decode() for text in texts] for name, texts in typed})
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise Invalid("That shortcut did not work, and nothing was recorded. Reload the page.") from None

    def validated(
        self, preset: Mapping[str, Any], shown: Collection[str], *, only: Collection[str] | None = None
    ) -> dict[str, Any] | None:
        """What the submission takes, or `only` these fields of it. None, with each fault noted."""
        data = dict(preset)
        for name in filter(shown.__contains__, self.controls):
            try:
                if (value := self.controls[name].read()) is not empty:
                    data[name] = value
            except Unreadable as error:
                self.add_error(name, str(error))
        for name in self.page.needed.intersection(PAPER, shown, self.controls):
            if not (data.get(name) or self.controls[name].error):
                self.add_error(name, "This is needed.")
        if self.faults:
            return None
        serializer = self.submission.serializer()(data=data)
        for name in serializer.fields.keys() - set(only) if only is not None else ():
            del serializer.fields[name]
        if serializer.is_valid():
            return dict(serializer.validated_data)
        for name, detail in serializer.errors.items():
            self.add_error(name, controls.error_text(detail))
        return None

    def questions_about(self, data: Mapping[str, Any]) -> list[Question]:
        """One for each unusual figure that was typed, and has not been asked about yet."""
        discreet = self.submission.blind or not self.viewer.holds(FLOAT_READERS)
        questions = [
            Question(name, control.label, text, data[name])
            for name, control in self.controls.items()
            if data.get(name) is not None and (check := self._check_for(name, control))
            if (text := check(Figure(data[name], data, self.page.currency, discreet)))
            if not self._is_proposed(name, data[name])
        ]
        return self.unasked(questions)

    def _check_for(self, name: str, control: Control) -> Check | None:
        if self.submission.usual is None or self.submission.edits:
            return None
        is_money = isinstance(control.field, fields.AmountField | fields.PiecesField) and self.page.currency
        return self.submission.usual.get(name, up_to_par() if is_money else None)

    def _is_proposed(self, name: str, value: Any) -> bool:
        """What the page itself filled in cannot be a typing mistake."""
        offered = (self.page.initial, *(proposal.values for proposal in self.page.proposals))
        return any(as_validated(self.controls[name].field, each.get(name)) == value for each in offered)

    def add_error(self, name: str, message: str) -> None:
        if name in self.controls:
            self.controls[name].error = message
        else:
            self.error = f"{self.error} {message}".strip()

    def refuse(self, refusal: Refused) -> None:
        super().refuse(refusal)
        self.add_error(refusal.field, refusal.message)

    @property
    def asks_pin(self) -> bool:
        chosen = {name: texts[0] for name, texts in self.typed.items() if texts}
        return self.submission.operation.screen_to_ask(chosen) is not None

    @property
    def pin_lasts(self) -> bool:
        return self.submission.operation.pin is Pin.RECENT

    @property
    def has_pad(self) -> bool:
        return bool(self.signers) or self.asks_pin

    @property
    def faults(self) -> list[Control]:
        return [control for control in self.controls.values() if control.error]

    @property
    def keeps_drafts(self) -> bool:
        return self.submission.blind and any(signer.name == "signer" for signer in self.signers)

    @cached_property
    def _changed(self) -> set[str]:
        """The controls that hold something other than the page began with."""
        first = self._first_values()
        return {
            name.partition(":")[0]
            for name, texts in self.typed.items()
            if list(filter(str.strip, texts)) != list(filter(None, first.get(name, [])))
        }

    @property
    def is_changed(self) -> bool:
        """For one of a round: whether anything has been typed in it since it was drawn."""
        return self._digest(self.typed) != self.blank

    @property
    def blank(self) -> str:
        """The digest of what it began with. The page carries it, since first values can move."""
        return next(iter(self.typed.get(f"{self.prefix}_blank", [])), "") or self._digest(
            self._first_values()
        )

    def _digest(self, typed: Typed) -> str:
        own = {control.name for control in self.controls.values()}
        filled = {
            name: texts
            for name in typed
            if name.partition(":")[0] in own and (texts := list(filter(str.strip, typed[name])))
        }
        return canonical.sha256(json.dumps(filled, sort_keys=True))[:12]

    @cached_property
    def folds(self) -> list[Fold]:
        """What is seldom needed, under its own names, and then what only a form from paper has."""
        paper = {*self.page.on_paper, *PAPER} if self.submission.on_paper else set()
        late = self._named(paper if not self.page.from_paper else ())
        seldom = [c for c in self._named({*self.page.folded, *self.page.on_paper}) if c not in late]
        return [
            Fold(label, some, any(c.error or (c.is_filled and c.name in self._changed) for c in some))
            for label, some in ((_in_a_line(seldom), seldom), ("Entered late from paper", late))
            if some
        ]

    def _named(self, names: Collection[str]) -> list[Control]:
        return [c for name, c in self.controls.items() if name in names and c not in self.signers]

    @property
    def _folded(self) -> list[Control]:
        return [control for fold in self.folds for control in fold.controls]

    @property
    def leading(self) -> list[Control]:
        return [control for control in self._named(self.page.leading) if control not in self._folded]

    @property
    def unfolded(self) -> list[Control]:
        apart = [*self.leading, *self._folded, *self.signers]
        return [control for control in self.controls.values() if control not in apart]

    @property
    def buttons(self) -> list[Button]:
        return [Button(p.label, p.detail, json.dumps(self._write(p.values))) for p in self.page.proposals]

    def _write(self, values: Mapping[str, Any]) -> Typed:
        typed: Typed = {}
        for name in values.keys() & self.controls.keys():
            typed |= self.controls[name].write(values[name])
        return dict(sorted(typed.items()))


class OperationForm(forms.Form):
    """For a page that takes a password or a key. It shows an operation's refusal beside what was typed."""

    status = 400

    @contextmanager
    def refusals(self) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self.add_error(refusal.field if refusal.field in self.fields else None, refusal.message)
            self.status = refusal.status

    @property
    def http_status(self) -> int:
        return self.status if self.errors else 200


def _may_come_from_url(control: controls.Control, value: str) -> bool:
    if type(control) is controls.Choice or isinstance(control, controls.Checkboxes):
        return value in [option.value for option in control.options]
    if isinstance(control, PlayerPicker):
        return value.isdecimal()
    return isinstance(control.field, fields.FormsField)
