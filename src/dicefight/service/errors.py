"""Why the service turns a request down, besides the core's own errors."""

from dicefight.core.errors import DicefightError


class NotFoundError(DicefightError):
    pass


class ForbiddenError(DicefightError):
    pass


class ConflictError(DicefightError):
    """The request made sense once, or will later, and does not now."""


class StaleError(ConflictError):
    """An edit was made from a revision that is out of date."""


class UnknownVisitorError(DicefightError):
    """It takes an account, and the request has proved none."""


class TooOftenError(DicefightError):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds
