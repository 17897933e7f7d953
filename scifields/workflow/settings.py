"""Read the settings from a file and from the command line, and explain what is wrong with them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from scifields.config import Config
from scifields.errors import UserError, suggestion


def validate(values: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise UserError(_explain(error.errors()[0])) from error


def load(file: Path | None = None, assignments: Iterable[str] = ()) -> Config:
    """The defaults, overlaid by a YAML file and then by `KEY=VALUE` pairs with dotted keys."""
    try:
        values = (_parse(file.read_bytes(), str(file)) if file else None) or {}
    except OSError as error:
        raise UserError(f"The settings file {file} cannot be opened: {error.strerror}.") from error
    if not isinstance(values, dict):
        raise UserError(f"{file} must hold settings as `key: value`, like config/config.yaml.")
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UserError(f"--set {assignment} has no value. Write it as KEY=VALUE.")
        assign(values, key.strip(), _parse(value, f"--set {key}"))
    return validate(values)


def assign(values: dict[str, Any], dotted_key: str, value: object) -> None:
    *sections, name = dotted_key.split(".")
    for section in sections:
        if not isinstance(values.get(section), dict):
            values[section] = {}
        values = values[section]
    values[name] = value


def _parse(text: str | bytes, source: str) -> object:
    try:
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{source}{line} is not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(f"{source} is not valid YAML. Save it as plain UTF-8 text.") from error


def _keys(model: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        keys.append(prefix + name)
        if isinstance(field.default, BaseModel):
            keys += _keys(type(field.default), f"{prefix}{name}.")
    return keys


def _explain(error: ErrorDetails) -> str:
    keys, place = _keys(Config), [str(part) for part in error["loc"]]
    if error["type"] in ("extra_forbidden", "invalid_key"):
        key, value = ".".join(place), error["input"]
        if isinstance(value, dict) and value:  # a misspelt section, such as stuyd.years
            key += f".{next(iter(value))}"
        # A right name in the wrong section is nearer than any spelling.
        misplaced = [known for known in keys if known.split(".")[-1] == key.split(".")[-1]]
        hint = f"Did you mean {misplaced[0]}?" if misplaced else suggestion(key, keys)
        return f"There is no setting {key}. {hint}"
    key = max(
        (".".join(place[:depth]) for depth in (1, 2)), key=lambda key: (key in keys, len(key))
    )
    if error["type"] == "value_error":
        return f"Setting {key}: {error['ctx']['error']}"
    remedy = error["msg"].replace("Input should", "It should").replace(" after validation", "")
    if error["type"] == "model_type":
        remedy = "It is a section, which holds other settings"
    return f"Setting {key} cannot be {error['input']!r}. {remedy}."
