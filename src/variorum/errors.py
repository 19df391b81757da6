"""What can go wrong, in words that name the cause and the way out."""

from typing import ClassVar


class VariorumError(Exception):
    """The base of all errors.

    The wording is a template with `{named}` values, so that it can be shown in the reader's language.
    """

    code: ClassVar[str] = "error"

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values) if self.values else self.template

    def as_json(self) -> dict[str, object]:
        """To be stored, and shown later in the reader's language."""
        values = {name: str(value) for name, value in self.values.items()}
        return {"message": str(self), "template": self.template, "values": values}


class NotFound(VariorumError):
    """The thing does not exist, or belongs to someone else."""

    code = "not_found"


class Invalid(VariorumError):
    """The input makes no sense, or a rule forbids it. Nothing was changed."""

    code = "invalid"


class TooLarge(Invalid):
    """The input is past a stated limit."""

    code = "too_large"


class Conflict(VariorumError):
    """The write was made on a stale copy. Nothing was changed."""

    code = "conflict"


class Locked(Conflict):
    """An agent's run holds the conversation. Nothing was changed."""

    code = "locked"


class Forbidden(VariorumError):
    """The user lacks the permission."""

    code = "forbidden"


class TooManyAttempts(VariorumError):
    """Too many sign-ins have failed in the last minute."""

    code = "too_many_attempts"


class ProviderError(VariorumError):
    """A model's provider is missing, cannot be reached, or refused."""

    code = "provider"


class StorageError(VariorumError):
    """The library cannot be opened, read or written."""

    code = "storage"


class Busy(VariorumError):
    """Only from `Library.at_once`: the work would have to wait, or keep other work waiting. Nothing was changed."""

    code = "busy"

    def __init__(self) -> None:
        super().__init__("The library is busy. Try again.")
