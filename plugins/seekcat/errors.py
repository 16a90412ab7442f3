"""Faults that a person can act on. Their text is shown as it is, with no traceback."""

from seekcat.domain.redaction import redact


class SeekcatError(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(redact(message))


class SettingsError(SeekcatError):
    """The settings, the environment or a file in include/ is wrong."""


class StoreError(SeekcatError):
    """The store cannot be read or written."""


class FetchError(SeekcatError):
    """An address gave no usable answer."""

    def __init__(
        self, message: str, *, status: int | None = None, retry_after: float = 0, may_pass: bool = False
    ) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
        self.may_pass = may_pass
        """The server is busy, or did not answer. It has not said no."""


class ParseError(SeekcatError):
    """A page is not a listing that can be trusted."""


class ModelError(SeekcatError):
    """The model wrote no notes."""


def root_cause(error: BaseException) -> str:
    """Return the innermost reason, without the wrappers that HTTP libraries put round it."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error) or type(error).__name__
