"""Why the service turns a request down, besides the core's own errors."""

from dicefight.core.errors import DicefightError


class NotFoundError(DicefightError):
    pass


class ForbiddenError(DicefightError):
    pass


class ConflictError(DicefightError):
    """The request made sense once, or will later, and does not now."""
