"""Label each field by terms that are both common in it and particular to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from scifields.clustering.optimisers import Labels
from scifields.fields.boilerplate import is_boilerplate
from scifields.fields.candidates import Candidates, stems
from scifields.fields.grouping import NONE, membership
from scifields.fields.placing import parents_of
from scifields.matrices import Matrix, for_each_entry, with_values
from scifields.results import listing

SAMPLE_IN_FIELD, SAMPLE = 100, 300_000  # the most publications that are read for the labels
CONSIDERED, LISTED = 40, 10  # terms
MOST_TERMS, LONGEST_LABEL = 3, 52
WEAKEST = 0.45  # a further term's relevance, as a share of the first one's
PHRASE_BONUS = 1.25
STEM = 5  # letters, by which "ceramic" repeats "ceramics" and "dating" does not repeat "data"


class Term(NamedTuple):
    text: str
    words: frozenset[str]
    share: float
    relevance: float

    @property
    def roots(self) -> set[str]:
        return {word[:STEM] for word in self.words} - {"of"}


def relevance(share: ArrayLike, reference: ArrayLike) -> NDArray[np.float64]:
    """p^α · s^(1-α) with α = ½ and s = p / reference (Sjögårde, Ahlgren and Waltman 2021)."""
    return np.divide(share, np.sqrt(reference))


def sample_weights(finest: Labels) -> NDArray[np.float64]:
    """How many publications each stands for. They are in a random order, so the first will do."""
    field = pl.col("field")
    quota = np.clip(SAMPLE // (finest.max() + 1), 5, SAMPLE_IN_FIELD)
    is_taken = (pl.int_range(pl.len()).over(field) < quota) & (field != NONE)
    weight = is_taken * (pl.len().over(field) / quota).clip(1)
    return pl.DataFrame({"field": finest}).select(weight).to_series().to_numpy()


def top_terms(
    levels: Sequence[Labels], weights: NDArray[np.float64], candidates: Candidates
) -> Iterator[list[list[Term]]]:
    """For each level, from the coarsest, each field's terms. The arguments cover the sample."""
    terms = candidates.terms.to_frame("text").with_columns(words=stems(pl.col("text")))
    is_phrase = terms["words"].list.len() > 1
    bonus = np.where(is_phrase, PHRASE_BONUS, 1) * ~is_boilerplate(terms["text"]).to_numpy()
    overall = weights @ candidates.weights / weights.sum()
    above: tuple[Labels, Matrix] | None = None
    for fields in levels:
        members = membership(fields, weights).T.tocsr()
        sums = members @ candidates.weights
        sums.sort_indices()
        shares = with_values(sums, sums.data / for_each_entry(sums, members.sum(axis=1)))
        rows = for_each_entry(shares, np.arange(shares.shape[0]))
        # A label has to stand out among its siblings, and to make sense without them.
        reference = overall[shares.indices]
        if above and shares.nnz:
            reference += above[1][parents_of(fields, above[0])[rows], shares.indices]
        # One publication's worth of a term is chance.
        sure = shares.data - (0.9 / np.diff(members.indptr).clip(1))[rows]
        scores = relevance(sure, reference) * bonus[shares.indices]
        table = pl.DataFrame(
            {"field": rows, "column": shares.indices, "share": shares.data, "relevance": scores}
        )
        best = (
            table.filter(pl.col("relevance") > 0)
            .sort("relevance", "column", descending=[True, False])
            .group_by("field", maintain_order=True)
            .head(CONSIDERED)
        )
        listed: list[list[Term]] = [[] for _ in range(shares.shape[0])]
        for field, _, share, score, text, words in best.hstack(terms[best["column"]]).iter_rows():
            listed[field].append(Term(text, frozenset(words), share, score))
        yield list(map(_without_fragments, listed))
        above = fields, shares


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
        # A label made of its parent's terms alone would say nothing new.
        says_little = _parts(_phrased(own)) <= _parts(parent)
        if term.text.lower() not in taken and (not own or _extends(own, term, says_little)):
            own.append(term)
            taken.add(term.text.lower())
    labels = {field: _phrased(own) for field, own in chosen.items()}
    return {field: label for field, label in labels.items() if label not in ("", parent)} | {
        **fixed
    }


def _extends(label: list[Term], term: Term, is_needed: bool) -> bool:
    if len(label) == MOST_TERMS or any(_repeats(term, other) for other in label):
        return False
    is_strong = term.relevance >= WEAKEST * label[0].relevance
    return is_needed or (is_strong and len(_phrased([*label, term])) <= LONGEST_LABEL)


def _repeats(one: Term, other: Term) -> bool:
    """By a word, or as its abbreviation."""
    short, long = sorted((one.text, other.text), key=len)
    letters = re.sub(r"[\W_]|s$", "", short)
    is_acronym = sum(map(str.isupper, letters)) > 1 and " " in long
    spelt_out = is_acronym and re.match(".*?".join(letters), long, re.IGNORECASE)
    return bool(one.roots & other.roots or spelt_out)


def _phrased(terms: Sequence[Term]) -> str:
    label = listing([term.text for term in terms])
    # Names such as mRNA and β-amyloid keep their first letter.
    return re.sub(r"^[a-z](?=[a-z]+\b)", lambda first: first[0].upper(), label)


def _parts(label: str) -> set[str]:
    return set(re.split(", | and ", label.lower())) - {""}
