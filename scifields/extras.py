"""The stock libraries that settings can select, which a default install lacks."""

from importlib import import_module
from types import ModuleType

from scifields.errors import UserError


def reference_library(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:  # it is installed, but broken
            raise
        raise UserError(
            f"The settings ask for {name}, which is not installed. In the scifields folder, run "
            '`pip install ".[reference]"`; or set the setting back to builtin.'
        ) from error
