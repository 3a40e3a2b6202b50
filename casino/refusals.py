"""The ways in which an operation says no. A message says what is wrong and what to do next."""


class Refused(Exception):
    """A rule of the house does not allow this now."""

    status = 409
    code = "refused"

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    @property
    def errors(self) -> dict[str, str]:
        return {self.field: self.message} if self.field else {}


class Invalid(Refused):
    """What was typed cannot be right."""

    status = 400
    code = "invalid"


class InvalidFields(Invalid):
    """Several fields are wrong, each with its own message."""

    def __init__(self, errors: dict[str, str]) -> None:
        named = (text if name == "non_field_errors" else f"{name}: {text}" for name, text in errors.items())
        super().__init__(" ".join(named))
        self._errors = errors

    @property
    def errors(self) -> dict[str, str]:
        return self._errors


class Forbidden(Refused):
    """This person may not do or see this."""

    status = 403
    code = "forbidden"


class PinNeeded(Exception):
    """A signed-in screen has to show that its owner is there.

    It is no `Refused`, so that it passes a view's own handling and reaches the page that asks for the PIN.
    """

    def __init__(self, refusal: Refused) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal
        # What the PIN is for, and the things that it is done to.
        self.action = ""
        self.subjects: list[str] = []


class NoPin(Forbidden):
    """None came with the request."""

    code = "pin_needed"
