"""Fill the page's template, page.html, with the results of all parts."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from scifields.layout import PIPELINE
from scifields.relatedness.measures import measure_named
from scifields.report import methods
from scifields.report.explorer import shown_fields, shown_publications
from scifields.results import listing

LARGEST_PAGE, MOST_FOR_PUBLICATIONS = 14_500_000, 6_500_000  # bytes
COUNTED = re.compile(r"^ +(-?[\d,.]+%?)  (.*)", re.MULTILINE)
NOTE = re.compile(r"^- (.*(?:\n  .*)*)", re.MULTILINE)


class Sources(NamedTuple):
    """The files of a part that did not run are empty lists."""

    account: Path
    fields: list[Path]
    study: list[Path]
    criterion: list[Path]
    figures: list[Path]
    impact: list[Path]  # its findings, and then its figures


def page(sources: Sources, run: methods.Run) -> str:
    account = sources.account.read_text("utf-8")
    parts = {
        "facts": _fields(sources.fields[0], run) if sources.fields else None,
        "study": _study(sources) if sources.study else None,
        "impact": _impact(sources.impact, run) if sources.impact else None,
    }
    made = list(filter(None, parts.values()))
    paragraph = " ".join(sentence for part in made for sentence in part["methods"])
    values: dict[str, Any] = {
        **parts,
        "run": run,
        "findings": [sentence for part in made for sentence in part["findings"]],
        "account": {"counts": COUNTED.findall(account), "notes": NOTE.findall(account)},
        "methods": paragraph,
        "references": methods.references_in(paragraph),
    }
    if facts := parts["facts"]:
        fields = shown_fields(folder := sources.fields[0])
        data = {
            "fields": fields.to_dicts(),
            "total": facts["publications"],
            "years": facts["years"],
        }
        values |= {"data": data, "library": get_plotlyjs()}
        room = min(MOST_FOR_PUBLICATIONS, LARGEST_PAGE - len(_render(values).encode()))
        data["publications"] = shown_publications(folder, fields, max(room, 0))
    return _render(values)


def _fields(folder: Path, run: methods.Run) -> dict[str, Any]:
    facts = json.loads((folder / "facts.json").read_text())
    return facts | {"methods": methods.of_fields(facts, run)}


def _impact(files: list[Path], run: methods.Run) -> dict[str, Any]:
    folder, *figures = files
    facts = json.loads((folder / "facts.json").read_text())
    ranking = pl.read_parquet(folder / "ranking.parquet", glob=False)
    return facts | {
        "methods": methods.of_impact(facts, run),
        "ranking": ranking.rows_by_key("unit_type", named=True),
        "figures": _embedded(figures),
    }


def _embedded(figures: list[Path]) -> list[dict[str, str]]:
    return [
        {
            "name": file.stem,
            "caption": (PIPELINE / f"rules/captions/{file.stem}.rst").read_text("utf-8").strip(),
            "png": b64encode(file.read_bytes()).decode(),
        }
        for file in figures
    ]


def _render(values: Mapping[str, Any]) -> str:
    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return templates.get_template("page.html").render(values)


def _study(sources: Sources) -> dict[str, Any]:
    ranking, funnel = (pl.read_csv(file, glob=False) for file in sources.study)
    findings = []
    if len(ranking) > 1:
        best, ties = ranking.select("measure", "tied_with").row(0)
        rest = f", level with {listing(ties.split('; '))}" if ties else ""
        findings.append(
            f"Of {len(ranking)} ways to measure how publications are related, {best} gives the "
            f"most accurate clusters here{rest}."
        )
    return {
        "findings": findings,
        "methods": methods.of_study(ranking, funnel),
        "ranking": [
            row | {"kind": measure_named(row["measure"]).kind} for row in ranking.to_dicts()
        ],
        "funnel": funnel.rows(),
        "criterion": sources.criterion[0].read_text("utf-8"),
        "figures": _embedded(sources.figures),
    }
