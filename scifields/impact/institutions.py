"""The institution of an address, as against its departments."""

import polars as pl

from scifields.impact.spelling import as_most_often_spelt
from scifields.records.cleaning import folded

UNIVERSITY = (
    r"\b(?:univ|universi[dt]\w*|uniwersytet|univerz\w+|polytech\w*|politecn\w+|hochschule|\w*universit\w+"
    r"|inst(?:itut[eo]?)? (?:of |de )?(?:science and )?te[ck]h?nol\w*"
    r"|eth|epfl|mit|ucl|ku leuven|kth|(?:imperial|kings|king's|trinity) college)\b"
)
ORGANISATION = (
    r"\b(?:inst\w*|istitut\w*|acad\w*|coll|college|hosp\w*|hopital|clinic|museum|council|foundation"
    r"|fondazione|ministry|agency|ecole|cnrs|inria|inserm|csic|cnr|cea"
    r"|inc|ltd|llc|gmbh|ag|corp\w*|co|company|s\.?p\.?a|s\.?r\.?l)\b"
)
DEPARTMENT = (
    r"^(?:the )?(?:dept|dep|d[ei]part\w+|dipartimento|fac|facul\w+|facolta|fakult\w+|div|division"
    r"|sch|school|graduate school|college of|chair|section|unit|program\w*|lab|laborato\w+)\b"
    r"|\b(?:dept|department|division|faculty|group|unit|lab)\.?$"
)
NO_NAME = (
    r"^(?:\W*\d|p\.? ?o\.? ?b|independent|unaffiliated)|\b(?:street|st|road|rd|ave|avenue)\.?$"
)
# These have campuses that are institutions of their own, and Scopus puts a comma before those.
SYSTEM = (
    r"^(?:university of california|california state university|state university of new york"
    r"|(?:indian|national) institute of technology)$"
)
# Web of Science abbreviates, so all names are compared in its spelling.
ABBREVIATIONS = {
    r"univ(?:er[sz]\w+)?": "univ",
    r"i[n]?stitut\w*": "inst",
    r"technol\w+": "technol",
    r"techni\w+": "tech",
    r"acad\w+": "acad",
    r"scien\w+": "sci",
    "national": "natl",
    "college": "coll",
    "hospital": "hosp",
    "cent(?:er|re)": "ctr",
    "medic(?:al|ine)": "med",
    "research": "res",
    "california": "calif",
    r"pol[iy]tec\w+": "polytech",
    "of|the|and|at|for|de|di|degli|studi|del": "",
}
PREVAILING = 0.8  # the share of one country in a name's addresses, below which it has namesakes


def institutions_of(addresses: pl.Series, leads: pl.Series) -> pl.Series:
    """Where the institution `leads`, as in Web of Science, it is the first part that is no
    department. Elsewhere it is the university, or else an organisation, or else a later part
    with which other addresses start, or else that first part.
    """
    part, plain, place = pl.col("part"), pl.col("plain"), pl.col("place")
    parts = (
        pl.LazyFrame({"part": addresses.str.split(","), "leads": leads})
        .with_row_index("address")
        .with_columns(size=part.list.len(), place=pl.int_ranges(part.list.len()))
        .explode("part", "place", empty_as_null=False)
        .with_columns(part.str.replace(r"\s*\([^)]*\)?", "").str.strip_chars(" ."))
        .with_columns(plain=folded(part))
    )
    is_university = plain.str.contains(UNIVERSITY)
    is_name = ~plain.str.contains(f"{DEPARTMENT}|{NO_NAME}") & plain.str.contains(r"\p{L}{2}")
    is_organisation = plain.str.contains(ORGANISATION) & is_name
    # The last two parts are the town and the country.
    is_first = (place == 0) & is_name & (pl.col("size") != 2)
    leads_elsewhere = is_first.any().over("plain") & is_name & (place + 2 < pl.col("size"))
    rank = pl.coalesce(
        pl.when(is_first & pl.col("leads")).then(0),
        pl.when(is_university & is_name).then(1),
        pl.when(is_organisation).then(2),
        pl.when(is_university).then(3),
        pl.when(leads_elsewhere & (place > 0)).then(4),
        pl.when(is_first).then(5),
    )
    campus = pl.when(plain.str.contains(SYSTEM) & (place + 2 < pl.col("size"))).then(part.shift(-1))
    # "Department of Physics at the University of …" holds its institution.
    name = part.str.replace(
        rf"(?i)^(?:dep|fac|sch|cent|lab).*? (?:at|-) (?:the )?({UNIVERSITY})", "${1}"
    )
    # Of two organisations, the later is the parent.
    best = (
        parts.select(
            "address",
            "place",
            rank=rank,
            name=pl.concat_str(name, campus, separator=", ", ignore_nulls=True),
        )
        .drop_nulls("rank")
        .sort("rank", pl.when(rank=2).then(-place).otherwise(place))
        .unique("address", keep="first")
        .collect()
    )
    return pl.repeat(None, len(addresses), dtype=pl.String, eager=True).scatter(
        best["address"], best["name"]
    )


def institution_key(name: pl.Expr) -> pl.Expr:
    key = folded(name).str.replace_all("['’.]", "").str.replace_all(r"[^\p{L}\p{N}]+", " ")
    for pattern, short in ABBREVIATIONS.items():
        key = key.str.replace_all(rf"\b(?:{pattern})\b", short)
    return key.str.replace_all(" +", " ").str.strip_chars()


def told_apart(table: pl.DataFrame) -> pl.Series:
    """One spelling for each `institution`, with its `country` if there are namesakes elsewhere."""
    name, country = pl.col("institution"), pl.col("country")
    spelt = as_most_often_spelt(table, "institution", institution_key(name))
    share = country.count().over(name, country) / country.count().over(name)
    is_qualified = (share.max().over(name) < PREVAILING) & country.is_not_null()
    return spelt.select(
        pl.when(is_qualified).then(name + " (" + country + ")").otherwise(name)
    ).to_series()
