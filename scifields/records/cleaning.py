"""One spelling for each kind of value, whichever source it comes from."""

import polars as pl

# Records have several types, and editorials are a "Journal Article" too: the first match holds.
TYPES = {
    "retraction": "retraction(?: of publication| notice)?|expression of concern",
    "erratum": "(?:published )?erratum|correction(?:, addition)?",
    "preprint": "preprint|posted content",
    "editorial": "editorial(?: material)?|comment|introductory journal article",
    "letter": "letter",
    "other": "news(?: item)?|newspaper article|interview|congress(?:es)?|overall|bibliography",
    "review": "(?:systematic |scoping )?review(?: article)?|short survey",
    "article": "(?:journal |research )?article(?: in press)?|(?:data|software) paper|case reports"
    "|comparative study|clinical trial",
    "conference paper": "(?:conference|proceedings) (?:paper|article)",
    "book": "(?:edited )?book(?: chapter| part)?|monograph",
}
# Publishers' notices. A mark needs a year or the end of a sentence beside it, since "(C)" also
# stands in lists and "©" after the names of products.
COPYRIGHT = (
    r"(?:^|[.!?]\s*)((?:Crown )?Copyright:? ©.*|©.*|Published by Elsevier.*)$"
    r"|(\s(?:(?:Crown )?Copyright:? )?(?:©|\([Cc]\)|Copyright:?) ?(?:19|20)\d\d[ ,.].*)$"
)
OPENING_COPYRIGHT = r"^(?:Copyright:? )?©.*?\.\s*(?:All rights reserved\.\s*)?([A-Z] ?[a-z]+ [a-z])"
LONGEST_COPYRIGHT = 400
BLOCK_TAG = r"(?i)</?(?:\w+:)?(?:p|br|h[1-6]|title|sec|AbstractText)(?: \w+=[^<>]*| ?/)?>"
INLINE_TAG = (
    r"(?i)</?(?:i|b|u|em|strong|su[bp]|inf|scp?|italic|bold|\w+:[a-z-]+)(?: [\w:]+=[^<>]*)?>"
)
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": " "}

UNFOLDED = {
    "ß": "ss",
    "ø": "o",
    "æ": "ae",
    "œ": "oe",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "þ": "th",
    "ı": "i",
}


def folded(text: pl.Expr) -> pl.Expr:
    """In lower case and without accents."""
    plain = text.str.to_lowercase().str.normalize("NFKD").str.replace_all(r"\p{M}", "")
    return plain.str.replace_many({**UNFOLDED, " & ": " and "})


def clean_text(text: pl.Expr) -> pl.Expr:
    """Text with plain spaces and none around it; null if nothing is left."""
    text = text.str.replace_all("\u00a0", " ", literal=True).str.strip_chars()
    return pl.when(text != "").then(text)


def without_markup(text: pl.Expr) -> pl.Expr:
    """Titles and abstracts can keep their publishers' formatting tags."""
    text = text.str.replace_many(ENTITIES).str.replace_all(INLINE_TAG, "")
    return clean_text(text.str.replace_all(rf"(?: *{BLOCK_TAG} *)+", "\n\n"))


def clean_abstract(text: pl.Expr) -> pl.Expr:
    text = text.str.replace(OPENING_COPYRIGHT, "${1}")
    found = text.str.tail(LONGEST_COPYRIGHT).str.extract_groups(COPYRIGHT)
    notice = pl.coalesce(found.struct["1"], found.struct["2"], pl.lit(""))
    abstract = text.str.strip_suffix(notice).str.strip_chars()
    is_placeholder = text.str.contains(r"(?i-u)^\[?no abstract available\]?\.?$")
    return pl.when(~is_placeholder & (abstract != "")).then(abstract)


def clean_list(text: pl.Expr, separator: str = ";") -> pl.Expr:
    """The distinct items in their order; null if there are none."""
    item = pl.element().str.strip_chars()
    items = text.str.split(separator).list.eval(item.filter(item != ""))
    return pl.when(items.list.len() > 0).then(items.list.unique(maintain_order=True))


def clean_doi(text: pl.Expr) -> pl.Expr:
    """A DOI in lower case, with no URL prefix; null if the text holds none."""
    doi = text.str.to_lowercase().str.replace_all("%2f", "/", literal=True)
    return doi.str.extract(r"10\.[0-9][0-9.]*/[^ ]*[^ .,;]", 0)


def clean_number(text: pl.Expr) -> pl.Expr:
    """The number in a PMID or an OpenAlex id, bare or as a URL; null if the text is neither."""
    number = r"^(?i-u:https?://[!-~]*/|pmid: ?|openalex:)?[Ww]?0*([1-9][0-9]{0,17})(?:/|\.0)?$"
    return text.str.extract(number).cast(pl.Int64)


def clean_count(text: pl.Expr) -> pl.Expr:
    """A whole number of 0 or more, as in 16, 16.0 or 1,600; null if the text is none."""
    grouped = pl.when(text.str.contains(r"^[1-9][0-9]{0,2}(?:[ ,.'’\u202f][0-9]{3})+$")).then(
        text.str.replace_all(r"[^0-9]", "")
    )
    whole = text.str.normalize("NFKC").str.extract(r"^\+?([0-9]+)(?:[.,]0+)?$")
    # 1.000 could be one or a thousand.
    is_ambiguous = text.str.contains(r"^[1-9][0-9]{0,2}\.000$")
    return pl.when(~is_ambiguous).then(pl.coalesce(grouped, whole)).cast(pl.Int32, strict=False)


def clean_year(text: pl.Expr) -> pl.Expr:
    """The first year in a date of any spelling."""
    year = r"(?:^|[^0-9])((?:1[5-9]|20)[0-9]{2})(?:[01][0-9][0-3][0-9])?(?:[^0-9]|$)"
    return text.str.extract(year).cast(pl.Int32)


def clean_date(text: pl.Expr) -> pl.Expr:
    return text.str.head(10).str.to_date("%Y-%m-%d", strict=False)


def document_type(names: pl.Expr, otherwise: pl.Expr | None = None) -> pl.Expr:
    """Our name for a source's types, which are separated by semicolons. Null stays null."""
    spelt = names.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[-_]", " ")
    matches = (
        pl.when(spelt.str.contains(rf"(?:^|; ?)(?:{pattern})s?\.?(?:;|$)")).then(pl.lit(type_))
        for type_, pattern in TYPES.items()
    )
    unknown = pl.lit("other") if otherwise is None else otherwise
    return pl.coalesce(*matches, pl.when(names.is_not_null()).then(unknown))
