"""The settings: their one definition, with defaults and checks."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from scifields.errors import UserError, suggestion
from scifields.relatedness.measures import CRITERIA, FUSED, MEASURES, check_own_names, spelling_of

DocumentType = Literal[
    "article",
    "review",
    "conference paper",
    "preprint",
    "book",
    "editorial",
    "letter",
    "erratum",
    "retraction",
    "other",
]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _as_period(years: object) -> object:
    match _listed(years.replace("–", "-").split("-") if isinstance(years, str) else years):
        case [year]:
            return year, year
        case [first, last] if str(first) <= str(last):
            return first, last
    raise ValueError("Give the first and the last year, as in [2013, 2017].")


def _as_column(name: object) -> object:
    """As the readers of tables name it. A bare number is a level of the fields."""
    spelt = re.sub(r"\W+", "_", str(name).lower()).strip("_")
    return f"level_{spelt}" if isinstance(name, int) else spelt if isinstance(name, str) else name


def _year_of(value: object) -> object:
    return str(value)[:4] if isinstance(value, str | date) else value


Listed, Lower = BeforeValidator(_listed), BeforeValidator(_lower)
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Year = Annotated[int, Field(ge=1500, le=2200)]
Period = Annotated[tuple[Year, Year], BeforeValidator(_as_period)]
Column = Annotated[str, BeforeValidator(_as_column)]
Types = Annotated[list[Annotated[DocumentType, Lower]], Listed, Field(min_length=1)]
CITABLE: list[DocumentType] = ["article", "review", "conference paper"]
Method = Literal["jackknife", "bootstrap", "subsample", "full-bootstrap"]
Numbers = Annotated[list[Annotated[int, Field(ge=1)]], Listed, Field(min_length=1, max_length=8)]
BEST = "best"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Corpus(Section):
    exclude: str | None = None
    wos_alone: bool = False


class Study(Section):
    years: Period | None = None
    types: Types | None = CITABLE
    funnel: Annotated[Literal["standard", "paper"], Lower] = "standard"
    later_citers: bool = True
    outside_works: Annotated[Literal["all", "with_id"], Lower] = "all"
    own_measures: dict[str, Annotated[str, Field(min_length=1)]] = {}
    measures: Annotated[list[str], Listed] = [measure.name for measure in (*MEASURES, FUSED)]
    resolutions: list[Positive] | Literal["auto"] = "auto"
    criterion: Annotated[Literal["auto", "mesh", "keywords"], Lower] = "auto"
    max_granularity: Annotated[Positive, Field(le=1)] = 0.05
    repeats: Annotated[int, Field(ge=0, le=100)] | Literal["auto"] = "auto"

    @property
    def all_measures(self) -> list[str]:
        return list(dict.fromkeys([*self.measures, *self.own_measures]))

    @field_validator("own_measures")
    @classmethod
    def _with_free_names(cls, files: dict[str, str]) -> dict[str, str]:
        check_own_names(files)
        return files

    @field_validator("measures")
    @classmethod
    def _known_and_distinct(cls, measures: list[str], info: ValidationInfo) -> list[str]:
        own = info.data.get("own_measures", {})
        names = dict.fromkeys(spelling_of(name, own) for name in measures)
        # The criterion is always clustered.
        if (distinct := [name for name in names if name not in CRITERIA]) or own:
            return distinct
        raise ValueError("Name at least one measure, such as BM25.")

    @field_validator("resolutions")
    @classmethod
    def _ascending(cls, resolutions: list[float] | str) -> list[float] | str:
        if isinstance(resolutions, str):
            return resolutions
        if len(set(resolutions)) < 2:
            raise ValueError("A curve needs two resolutions or more. Add some, or use auto.")
        return sorted(set(resolutions))


class Fields(Section):
    measure: str = FUSED.name
    counts: Numbers | None = None
    sizes: Numbers | None = None
    previous: str | None = None
    edits: str | None = None

    @model_validator(mode="after")
    def _with_one_wish(self) -> "Fields":
        if self.counts and self.sizes:
            raise ValueError("Give either counts or sizes, since each follows from the other.")
        return self


class Impact(Section):
    units: Annotated[list[Column], Listed, Field(min_length=1)] | None = None
    only: Annotated[list[str], Listed, Field(min_length=1)] | None = None
    aliases: str | None = None
    counting: Annotated[Literal["fractional", "full"], Lower] = "fractional"
    minimum: Annotated[int, Field(ge=2)] = 20
    field: Column = "auto"
    baselines: str | None = None
    years: Period | None = None
    blocks: Annotated[int, Field(ge=2)] | list[Period] | None = None
    types: Types | None = CITABLE
    citations: Annotated[Literal["source", "corpus"], Lower] = "source"
    window: Annotated[int, Field(ge=1)] | None = None
    exported: Annotated[Year, BeforeValidator(_year_of)] | None = None
    tops: Annotated[list[Annotated[float, Field(ge=0.01, le=50)]], Listed] = [10]
    methods: Annotated[list[Annotated[Method, Lower]], Listed, Field(min_length=1)] = [
        "jackknife",
        "bootstrap",
    ]
    replicates: Annotated[int, Field(ge=40, le=10**6)] = 1000
    share: Annotated[float, Field(gt=0, le=0.5)] | Literal["one"] = 0.1

    @field_validator("tops")
    @classmethod
    def _led_by_ten(cls, tops: list[float]) -> list[float]:
        return list(dict.fromkeys([10, *tops]))

    @field_validator("units", "methods")
    @classmethod
    def _distinct(cls, names: list[str] | None) -> list[str] | None:
        return names and list(dict.fromkeys(names))

    @model_validator(mode="after")
    def _consistent(self) -> "Impact":
        if self.window and self.citations == "source":
            raise ValueError("A source's count has no window. Set impact.citations to corpus too.")
        if self.baselines and "full-bootstrap" in self.methods:
            raise ValueError("The full bootstrap needs the whole population, not its baselines.")
        return self


class Simulation(Section):
    quick: bool = False


class Relatedness(Section):
    neighbours: Annotated[int, Field(ge=1, le=500)] = 20


class Text(Section):
    tagger: Annotated[Literal["builtin", "spacy"], Lower] = "builtin"
    spacy_model: str = "en_core_web_sm"
    bm25: Annotated[Literal["builtin", "rank_bm25"], Lower] = "builtin"
    k1: Annotated[Positive, Field(le=100)] = 2.0
    b: Annotated[float, Field(ge=0, le=1)] = 0.75


class Clustering(Section):
    optimiser: Annotated[Literal["builtin", "igraph", "leidenalg"], Lower] = "builtin"
    iterations: Annotated[int, Field(ge=1, le=1000)] = 10


class Fetch(Section):
    email: str | None = None
    eutils: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    icite: str = "https://icite.od.nih.gov/api"


class Demo(Section):
    publications: Annotated[int, Field(ge=1, le=50_000_000)] = 3000


class Config(Section):
    inputs: Annotated[list[str], Listed] = []
    results: str = "results"
    seed: Annotated[int, Field(ge=0, lt=2**30)] = 0
    shards: Annotated[int, Field(ge=1, le=1000)] = 1
    memory: Annotated[float, Field(gt=0, le=10**6)] | None = None
    mesh_tree: str = "download"
    mesh_year: Year | None = None
    mesh_server: str = "https://nlmpubs.nlm.nih.gov/projects/mesh"
    corpus: Corpus = Corpus()
    study: Study = Study()
    fields: Fields = Fields()
    impact: Impact = Impact()
    simulation: Simulation = Simulation()
    relatedness: Relatedness = Relatedness()
    text: Text = Text()
    clustering: Clustering = Clustering()
    fetch: Fetch = Fetch()
    demo: Demo = Demo()

    @field_validator("mesh_tree", mode="before")
    @classmethod
    def _keyword_or_file(cls, value: object) -> object:
        return str(value).lower() if str(value).lower() in ("download", "none") else value

    @field_validator("fields")
    @classmethod
    def _with_known_measure(cls, fields: Fields, info: ValidationInfo) -> Fields:
        name = spelling_of(fields.measure, [BEST, *info.data.get("study", Study()).own_measures])
        if name in CRITERIA:
            raise ValueError(f"{name} judges the measures. Choose one of those, such as FUSED.")
        return fields.model_copy(update={"measure": name})

    def files(self) -> dict[str, Path]:
        """The settings that name a file."""
        tree = None if self.mesh_tree in ("download", "none") else self.mesh_tree
        names = {
            "mesh_tree": tree,
            "corpus.exclude": self.corpus.exclude,
            "fields.edits": self.fields.edits,
            "impact.aliases": self.impact.aliases,
            "impact.baselines": self.impact.baselines,
        }
        names |= {
            f"study.own_measures.{name}": file for name, file in self.study.own_measures.items()
        }
        return {key: Path(name).expanduser() for key, name in names.items() if name}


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
