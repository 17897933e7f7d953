"""The one kind of error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """A fault in the input or the settings. Its message gives the place, cause and remedy."""


def suggestion(given: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid choice nearest to `given`, or else lists them all."""
    choices = {choice.lower(): choice for choice in valid}
    if nearest := get_close_matches(given.lower(), choices, n=1):
        return f"Did you mean {choices[nearest[0]]}?"
    return f"Choose from {', '.join(choices.values())}."
