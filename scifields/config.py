"""The settings: their one definition, with defaults and checks.

`make docs` writes config/config.yaml and docs/configuration.md from these models.
"""

import re
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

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
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True
    )


class Corpus(Section):
    exclude: str | None = None
    """A file with the ids of records to leave out: a list, or a table with a column id, pmid or
    doi."""
    wos_alone: bool = False
    """If the input has Web of Science records, match them by PMID only, and take year, type, text
    and references from them alone. Otherwise sources fill each other's gaps."""


class Study(Section):
    years: Period | None = None
    """The first and last year, as in [2013, 2017]; null admits all."""
    types: Types | None = CITABLE
    """The document types to study; null admits all. The others are preprint, book, editorial,
    letter, erratum, retraction and other."""
    funnel: Annotated[Literal["standard", "paper"], Lower] = "standard"
    """standard, or paper for its five steps, which start from MEDLINE and match Web of Science."""
    later_citers: bool = True
    """Count citations from works published after the last year, or in an unknown one."""
    outside_works: Annotated[Literal["all", "with_id"], Lower] = "all"
    """Which cited works outside the corpus count: all that can be told apart, or only those
    with_id."""
    own_measures: dict[str, Annotated[str, Field(min_length=1)]] = {}
    """Your own measures, to rank with those: for each name, a table of pairs or vectors."""
    measures: Annotated[list[str], Listed] = [measure.name for measure in (*MEASURES, FUSED)]
    """The number in a hybrid's name is the weight α of a direct citation, and can be any. For
    DC-BM25, choose it near the mean kept BM25 value, which the summary gives. The side variants
    DC-TFIDF, DC-BM25-links and EDC-BM25 can be added."""
    resolutions: list[Positive] | Literal["auto"] = "auto"
    """A list of values of γ, or auto for 11 that fit the corpus. Cluster size goes with 1/γ."""
    criterion: Annotated[Literal["auto", "mesh", "keywords"], Lower] = "auto"
    """What accuracy is measured against: mesh, keywords, or auto for MeSH where enough have it."""
    max_granularity: Annotated[Positive, Field(le=1)] = 0.05
    """The ranking ends here at the latest. 0.05 means clusters of about 20 publications."""
    repeats: Annotated[int, Field(ge=0, le=100)] | Literal["auto"] = "auto"
    """How often to repeat all clustering with another seed, for the ranking's intervals. auto is 4,
    or 1 from 20,000 publications on. With 0 the intervals ignore the seed."""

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
    """Any measure, also one of your own; or best for the study's winner."""
    counts: Numbers | None = None
    """The number of fields at each level, as in [10, 100]. With neither this nor sizes, the levels
    follow from the size of the corpus."""
    sizes: Numbers | None = None
    """Or else their mean sizes in publications, as in [2000, 200]."""
    previous: str | None = None
    """An earlier results folder, or this one. Its fields are continued, with their ids and
    labels."""
    edits: str | None = None
    """A table with the columns field, and label or merge_into: your renames and merges."""

    @model_validator(mode="after")
    def _with_one_wish(self) -> Fields:
        if self.counts and self.sizes:
            raise ValueError("Give either counts or sizes, since each follows from the other.")
        return self


class Impact(Section):
    units: Annotated[list[Column], Listed, Field(min_length=1)] | None = None
    """What to give indicators for: country, institution, or columns of your table. null takes the
    first two where there are addresses, and your columns that are named like units (or else
    all)."""
    only: Annotated[list[str], Listed, Field(min_length=1)] | None = None
    """The names of the units to report; null is all. The reference population stays the same."""
    aliases: str | None = None
    """A table with the columns alias and unit, to count one name as another."""
    counting: Annotated[Literal["fractional", "full"], Lower] = "fractional"
    """fractional (by a unit's share of the addresses, or of the names in a cell) or full."""
    minimum: Annotated[int, Field(ge=2)] = 20
    """A unit with fewer publications in a period gets no interval, and no rank."""
    field: Column = "auto"
    """What publications are compared within: a level of the fields, categories (the source's), or a
    column of yours. auto is your column field, or else the finest level that is large enough."""
    baselines: str | None = None
    """The impact/baselines.csv of a larger corpus. With null, scores are relative to this
    corpus."""
    years: Period | None = None
    """The first and last year to score; null admits all that have had a full year of citations."""
    blocks: Annotated[int, Field(ge=2)] | list[Period] | None = None
    """Periods besides single years and all: a length, such as 4, or a list, such as [[2010,
    2014]]."""
    types: Types | None = CITABLE
    """The document types to score; null admits all."""
    citations: Annotated[Literal["source", "corpus"], Lower] = "source"
    """source for the database's counts, or corpus to count the citations in the input."""
    window: Annotated[int, Field(ge=1)] | None = None
    """With corpus: count citations up to so many years after that of publication."""
    exported: Annotated[Year, BeforeValidator(_year_of)] | None = None
    """The year in which the citations were counted, if the input does not say."""
    tops: Annotated[list[Annotated[float, Field(ge=0.01, le=50)]], Listed] = [10]
    """The top shares, in percent. 10 is always among them."""
    methods: Annotated[list[Annotated[Method, Lower]], Listed, Field(min_length=1)] = [
        "jackknife",
        "bootstrap",
    ]
    """jackknife and subsample give stability intervals; bootstrap and full-bootstrap give
    confidence intervals, by which alone units are ranked."""
    replicates: Annotated[int, Field(ge=40, le=10**6)] = 1000
    """For each interval. The paper takes 10,000."""
    share: Annotated[float, Field(gt=0, le=0.5)] | Literal["one"] = 0.1
    """What the jackknife and subsampling leave out: a share, or one for a single publication."""

    @field_validator("tops")
    @classmethod
    def _led_by_ten(cls, tops: list[float]) -> list[float]:
        return list(dict.fromkeys([10, *tops]))

    @field_validator("units", "methods")
    @classmethod
    def _distinct(cls, names: list[str] | None) -> list[str] | None:
        return names and list(dict.fromkeys(names))

    @model_validator(mode="after")
    def _consistent(self) -> Impact:
        if self.window and self.citations == "source":
            raise ValueError("A source's count has no window. Set impact.citations to corpus too.")
        if self.baselines and "full-bootstrap" in self.methods:
            raise ValueError("The full bootstrap needs the whole population, not its baselines.")
        return self


class Simulation(Section):
    quick: bool = False
    """Only samples of 500 and 1,000, and a rougher truth."""


class Relatedness(Section):
    neighbours: Annotated[int, Field(ge=1, le=500)] = 20
    """The neighbours that each publication keeps, in all measures but DC, EDC and FUSED."""


class Text(Section):
    tagger: Annotated[Literal["builtin", "spacy"], Lower] = "builtin"
    """What finds the noun phrases: builtin or spacy."""
    spacy_model: str = "en_core_web_sm"
    """The name of an installed spaCy model, or its folder."""
    bm25: Annotated[Literal["builtin", "rank_bm25"], Lower] = "builtin"
    """builtin or rank_bm25. Both give the same values; rank_bm25 suits a few thousand records."""
    k1: Annotated[Positive, Field(le=100)] = 2.0
    """BM25's saturation of repeated terms."""
    b: Annotated[float, Field(ge=0, le=1)] = 0.75
    """BM25's correction for length."""


class Clustering(Section):
    optimiser: Annotated[Literal["builtin", "igraph", "leidenalg"], Lower] = "builtin"
    """Which Leiden: builtin, igraph or leidenalg."""
    iterations: Annotated[int, Field(ge=1, le=1000)] = 10
    """Iterations of Leiden. Two leave the quality of sparse networks a few percent lower."""


class Fetch(Section):
    email: str | None = None
    """NCBI asks for an address at which to reach you. Put a key in NCBI_API_KEY, never here."""
    eutils: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    """The address of NCBI's E-utilities, or of a mirror."""
    icite: str = "https://icite.od.nih.gov/api"
    """The same for iCite."""


class Demo(Section):
    publications: Annotated[int, Field(ge=1, le=50_000_000)] = 3000
    """The size of the synthetic corpus."""


class Config(Section):
    inputs: Annotated[list[str], Listed] = []
    """Files of records, or folders of them. With none, a synthetic corpus is generated."""
    results: str = "results"
    """The folder to write to."""
    seed: Annotated[int, Field(ge=0, lt=2**30)] = 0
    """Decides ties between neighbours, Leiden's random choices, and all resampling."""
    shards: Annotated[int, Field(ge=1, le=1000)] = 1
    """How finely to split: the most jobs for reading, tagging, each neighbour search, and each
    measure's resolutions. Results do not depend on it. On one machine 1 is fastest; the SLURM
    profile takes 11, a job for each resolution."""
    memory: Annotated[float, Field(gt=0, le=10**6)] | None = None
    """The GiB that the jobs of a local run share; null is all that the machine has."""
    mesh_tree: str = "download"
    """The MeSH hierarchy: a file (descYYYY.xml, mtreesYYYY.bin, or a table of ui and tree_numbers),
    download (from NLM, once), or none (weights from frequency alone)."""
    mesh_year: Year | None = None
    """The year to download; null is the current one. Pin it to repeat a study later."""
    mesh_server: str = "https://nlmpubs.nlm.nih.gov/projects/mesh"
    """Change this only for a mirror with NLM's folders."""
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
