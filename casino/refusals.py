"""The ways in which an operation says no. A message says what is wrong and what to do next."""


class Refused(Exception):
    """A rule of the house does not allow this now."""

    status = 409
    code = "refused"

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class Invalid(Refused):
    """What was typed cannot be right."""

    status = 400
    code = "invalid"


class Forbidden(Refused):
    """This person may not do or see this."""

    status = 403
    code = "forbidden"
