"""Label each field by terms that are both common in it and particular to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from scifields.clustering.labels import Labels
from scifields.fields.candidates import Candidates, stems
from scifields.fields.grouping import NONE, membership
from scifields.fields.merit import merit_of
from scifields.fields.placing import parents_of
from scifields.matrices import Matrix
from scifields.results import listing

SAMPLE_IN_FIELD, SAMPLE = 100, 300_000  # the most publications that are read for the labels
CONSIDERED, LISTED = 40, 10  # terms
MOST_TERMS, LONGEST_LABEL = 3, 58
WEAKEST = 0.42  # a further term's relevance, as a share of the first one's
FINEST_ALPHA, COARSE_ALPHA = 1 / 2, 2 / 3  # a broad field needs terms that cover more of it
SAME_CHILD = 0.8
FEWEST_TIMES = 2.5  # as common in a field as outside it, or a term names the whole corpus
STEM = 5  # letters


class Term(NamedTuple):
    text: str
    words: frozenset[str]
    share: float
    relevance: float


def relevance(share: ArrayLike, reference: ArrayLike, alpha: float) -> NDArray[np.float64]:
    """p^α · s^(1-α), where s = p / reference (Sjögårde, Ahlgren and Waltman 2021)."""
    return np.divide(share, np.power(reference, 1 - alpha))


def sample_weights(finest: Labels) -> NDArray[np.float64]:
    """How many publications each stands for. They are in a random order, so the first will do."""
    field = pl.col("field")
    quota = int(np.clip(SAMPLE // (finest.max() + 1), 5, SAMPLE_IN_FIELD))
    is_taken = (pl.int_range(pl.len()).over(field) < quota) & (field != NONE)
    weight = is_taken * (pl.len().over(field) / quota).clip(1)
    return pl.DataFrame({"field": finest}).select(weight).to_series().to_numpy()


def top_terms(
    levels: Sequence[Labels], weights: NDArray[np.float64], candidates: Candidates
) -> Iterator[list[list[Term]]]:
    """For each level, from the coarsest, each field's terms. The arguments cover the sample."""
    terms = candidates.terms.with_columns(words=stems(pl.col("text")))
    merit = merit_of(terms)
    counts = [_Counts.of(fields, weights, candidates.weights) for fields in levels]
    for at, own in enumerate(counts):
        alpha = FINEST_ALPHA if own is counts[-1] else COARSE_ALPHA
        table = _scored(own, counts[at - 1] if at else None, alpha)
        best = (
            table.with_columns(pl.col("relevance") * merit[table["column"]])
            .filter(pl.col("relevance") > 0)
            .sort("relevance", "column", descending=[True, False])
            .group_by("field", maintain_order=True)
            .head(CONSIDERED)
        )
        best = best if own is counts[-1] else _spread(best, own, counts[at + 1])
        listed: list[list[Term]] = [[] for _ in own.sizes]
        rows = best.hstack(terms[best["column"]]).select("field", *Term._fields).iter_rows()
        for field, text, words, *figures in rows:
            listed[field].append(Term(text, frozenset(words), *figures))
        yield list(map(_without_fragments, listed))


class _Counts(NamedTuple):
    """Of one level, scaled up from the sample."""

    fields: Labels
    sums: Matrix  # by field and term
    sizes: NDArray[np.float64]

    @classmethod
    def of(cls, fields: Labels, weights: NDArray[np.float64], terms: Matrix) -> _Counts:
        members = membership(fields, weights).T.tocsr()
        return cls(fields, (members @ terms).sorted_indices(), members.sum(axis=1))


def _scored(own: _Counts, above: _Counts | None, alpha: float) -> pl.DataFrame:
    """`field, column, share, relevance` of the terms in each field."""
    sums, everywhere, total = own.sums.tocoo(), own.sums.sum(axis=0), own.sizes.sum()
    rows, columns, sizes = sums.row, sums.col, own.sizes[sums.row]
    shares = sums.data / sizes
    outside = (everywhere[columns] - sums.data) / (total - sizes).clip(1)
    # A label has to stand out among its siblings, and to make sense without them.
    reference = everywhere[columns] / total
    if above and sums.nnz:
        parents = parents_of(own.fields, above.fields)[rows]
        reference = (reference + above.sums[parents, columns] / above.sizes[parents]) / 2
    by_chance = outside + 0.9 / np.bincount(own.fields)[rows]  # and by nearly one publication
    scores = relevance(shares - by_chance, reference, alpha) * (shares > FEWEST_TIMES * outside)
    return pl.DataFrame({"field": rows, "column": columns, "share": shares, "relevance": scores})


def _spread(best: pl.DataFrame, own: _Counts, below: _Counts) -> pl.DataFrame:
    """Discount further terms from one child, unless that is most of the field."""
    parents, sums = parents_of(below.fields, own.fields), below.sums.tocoo()
    home = np.where(2 * below.sizes > own.sizes[parents], NONE, np.arange(len(parents)))
    found = {
        "field": parents[sums.row],
        "column": sums.col,
        "sum": sums.data,
        "home": home[sums.row],
    }
    homes = (
        pl.DataFrame(found)
        .join(best, ["field", "column"], "semi")
        .sort("sum", "home")
        .group_by("field", "column")
        .agg(pl.last("home").replace(NONE, None))
    )
    earlier = pl.col("home").is_not_null() & ~pl.struct("field", "home").is_first_distinct()
    return (
        best.join(homes, ["field", "column"], "left", maintain_order="left")
        .with_columns(pl.col("relevance") * pl.when(earlier).then(SAME_CHILD).otherwise(1))
        .sort("relevance", descending=True, maintain_order=True)
    )


def _without_fragments(terms: list[Term]) -> list[Term]:
    """A term that mostly stands in one longer term gives way to it: "Age" to "Bronze Age"."""
    whole: dict[str, Term] = {}
    for term in terms:
        longer = (one for one in terms if one.words > term.words and 2 * one.share > term.share)
        taken = max(longer, key=lambda one: len(one.words), default=term)
        whole.setdefault(taken.text, taken._replace(relevance=term.relevance))
    return list(whole.values())


def label_siblings(
    terms: Mapping[str, list[Term]], fixed: Mapping[str, str], parent: str
) -> dict[str, str]:
    """The labels of the fields with one parent. A term serves only the one that it suits best."""
    taken = {part for label in fixed.values() for part in _parts(label)}
    chosen: dict[str, list[Term]] = {field: [] for field in terms if field not in fixed}
    offers = [(term, field) for field in chosen for term in terms[field]]
    for term, field in sorted(offers, key=lambda offer: -offer[0].relevance):
        own = chosen[field]
        if term.text.lower() not in taken and (not own or _extends(own, term, _parts(parent))):
            own.append(term)
            taken.add(term.text.lower())
    labels = {field: _phrased(own) for field, own in chosen.items()}
    return {field: label for field, label in labels.items() if label not in ("", parent)} | {
        **fixed
    }


def _extends(label: list[Term], term: Term, parents: set[str]) -> bool:
    """A label has at most one of its parent's terms, and something more."""
    inherited = [one.text.lower() in parents for one in (*label, term)]
    if len(label) == MOST_TERMS or sum(inherited) > 1 or any(_repeats(term, one) for one in label):
        return False
    is_strong = term.relevance >= WEAKEST * label[0].relevance
    return all(inherited[:-1]) or (is_strong and len(_phrased([*label, term])) <= LONGEST_LABEL)


def _repeats(one: Term, other: Term) -> bool:
    """By a word, or as its abbreviation."""
    short, long = sorted((one.text, other.text), key=len)
    letters = re.sub(r"[\W_]|s$", "", short)
    is_acronym = sum(map(str.isupper, letters)) > 1 and " " in long
    return bool(
        (is_acronym and re.match(".*?".join(letters), long, re.IGNORECASE))
        or any(_are_akin(*words) for words in product(one.words - {"of", "s"}, other.words))
    )


def _are_akin(one: str, other: str) -> bool:
    """As are "china" and "chinese", or "wreck" and "shipwreck"."""
    short, long = sorted((one, other), key=len)
    root = short[: max(len(short) - 1, STEM - 1)]
    return short[:STEM] == long[:STEM] or (len(root) >= STEM - 1 and root in long)


def _phrased(terms: Sequence[Term]) -> str:
    label = listing([term.text for term in terms])
    # Names such as mRNA and β-amyloid keep their first letter.
    return re.sub(r"^[a-z](?=[a-z]+\b)", lambda first: first[0].upper(), label)


def _parts(label: str) -> set[str]:
    return set(re.split(", | and ", label.lower())) - {""}
