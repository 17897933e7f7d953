"""How well a term names a subject, in any science."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scifields.terms.singular import singular

# A term of only these words says how research is written up, and not what it is about.
EMPTY = """abstract account aim analysis application approach area article aspect assessment
    association author background case change chapter characteristic comparison conclusion context
    contribution current data design development difference different discussion effect evaluation
    evidence example experiment factor finding first framework future group high impact implication
    importance important influence insight introduction investigation issue large level literature
    low main major method methodology new novel number objective of other outcome overview paper
    part perspective potential preliminary present problem purpose question recent relation
    relationship report research result review role sample significant small special study summary
    term time type use value view way work year month week day
    action call capacity challenge clue conference editor guide lesson letter meeting annual news
    note comment commentary correspondence correction reflection response statement story tale
    characterization disease disorder intervention management model participant patient process
    site subject system treatment trial science international"""
# A term with any of these comes from a publisher, describes the item, or is no English phrase.
NOTICES = r"""elsevier springer wiley ltd inc b\.v copyright ©|rights?\sreserved all\srights
    taylor\s(&|and)\sfrancis editorials? erratum corrigendum repl(y|ies) et\sal vol pp isbn doi
    journals? https? www book\sreviews? case\sstud(y|ies) special\sissue
    cet cette les des dans der und los las del"""
KIND_OF_STUDY = r"(?:\b(?:stud(?:y|ies)|trials?|reviews?|reports?)|meta-analys[ie]s)$"
PHRASE, KEYWORD, STUDY = 1.25, 1.5, 0.4


def merit_of(terms: pl.DataFrame) -> NDArray[np.float64]:
    """A factor for each of the `text, words, is_keyword`; 0 for boilerplate."""
    term = pl.col("text").str.to_lowercase()
    merit = (
        pl.lit(PHRASE).pow(pl.col("words").list.len().gt(1).cast(int))
        * pl.lit(KEYWORD).pow(pl.col("is_keyword").cast(int))
        * pl.lit(STUDY).pow(term.str.contains(KIND_OF_STUDY).cast(int))
    )
    return terms.select(merit * ~_is_boilerplate(term)).to_series().to_numpy()


def _is_boilerplate(term: pl.Expr) -> pl.Expr:
    is_empty = singular(pl.element(), True).is_in(EMPTY.split())
    has_notice = term.str.contains(rf"\b(?:{'|'.join(NOTICES.split())})\b")
    is_no_word = pl.col("text").str.contains(r"^(?:\P{L}*|.|.\p{Ll}|.{46,})$")
    says_nothing = term.str.split(" ").list.eval(is_empty).list.all()
    return says_nothing | has_notice | is_no_word
