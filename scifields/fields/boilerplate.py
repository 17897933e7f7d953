"""Terms that name no subject, in any science."""

import polars as pl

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
    term time type use value view way work year month week day"""
# A term with any of these comes from a publisher, or describes the item.
NOTICES = r"""elsevier springer wiley ltd inc b\.v copyright ©|rights?\sreserved all\srights
    taylor\s(&|and)\sfrancis editorial erratum corrigendum reply et\sal vol pp isbn doi
    https? www book\sreviews? case\sstud(y|ies) special\sissue"""


def is_boilerplate(terms: pl.Series) -> pl.Series:
    term = pl.first().str.to_lowercase()
    is_empty = singular(pl.element(), True).is_in(EMPTY.split())
    has_notice = term.str.contains(rf"\b(?:{'|'.join(NOTICES.split())})\b")
    is_symbol = ~term.str.contains(r"\p{L}.|.\p{L}") | (term.str.len_chars() > 45)
    says_nothing = term.str.split(" ").list.eval(is_empty).list.all()
    return terms.to_frame().select(says_nothing | has_notice | is_symbol).to_series()
