"""Write the two files that list the settings, from their model."""

from collections.abc import Iterator
from textwrap import fill

import yaml
from pydantic import BaseModel

from scifields.config import Config
from scifields.layout import PIPELINE

YAML_HEAD = """\
# Every setting, at its default. `snakemake` reads this file; the `scifields` command starts
# from the same defaults. Relative paths start from the folder in which you run either.
"""
PAGE_HEAD = """\
# Configuration

<!-- `make docs` writes this page from scifields/config.py. -->

No setting is required. `--config FILE` overlays the defaults with a YAML file like
[config/config.yaml](../config/config.yaml). `--set` overlays that, with dotted keys and YAML:

```sh
scifields study exports/ --set 'study.years=[2018, 2022]' --set 'study.measures=[DC, EDC]'
```

An unknown key or a value out of range stops the run before it starts.
"""


def settings_file() -> str:
    lines = [YAML_HEAD]
    for section, settings in _sections():
        indent = "  " if section else ""
        lines += [f"\n{section}:"] if section else []
        for name, default, description in settings:
            comment = f"{indent}# "
            lines.append(fill(description, 100, initial_indent=comment, subsequent_indent=comment))
            lines.append(f"{indent}{name}: {default}")
    return "\n".join(lines) + "\n"


def settings_page() -> str:
    lines = [PAGE_HEAD.rstrip()]
    for section, settings in _sections():
        lines += [f"\n## {section or 'General'}\n", "| key | default | meaning |", "|---|---|---|"]
        prefix = f"{section}." if section else ""
        lines += [f"| `{prefix}{name}` | `{value}` | {text} |" for name, value, text in settings]
    return "\n".join(lines) + "\n"


def _sections() -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    defaults = Config()
    for section, model in [("", defaults), *defaults]:
        if isinstance(model, BaseModel):
            yield section, list(_settings(model))


def _settings(model: BaseModel) -> Iterator[tuple[str, str, str]]:
    """The name, default and description of each."""
    for name, field in type(model).model_fields.items():
        if not isinstance(field.default, BaseModel):
            assert field.description, f"{name} needs a docstring"
            listed = yaml.safe_dump([field.default], default_flow_style=True, width=1000)
            yield name, listed.strip()[1:-1], " ".join(field.description.split())


GENERATED = {"config/config.yaml": settings_file, "docs/configuration.md": settings_page}

if __name__ == "__main__":
    for path, text_of in GENERATED.items():
        (PIPELINE / path).write_text(text_of(), "utf-8")
