"""The country of an address or of a name, by ISO 3166 as pycountry has it."""

from functools import cache

import polars as pl
import pycountry

from scifields.records.cleaning import folded

# What databases and authors write, and the standard does not.
OTHER_NAMES = {
    "AE": "u arab emirates, uae",
    "AG": "antigua and barbu",
    "BA": "bosnia and herceg",
    "BN": "brunei",
    "BR": "brasil",
    "CD": "dem rep congo, democratic republic congo, democratic republic of the congo, dr congo, "
    "zaire",
    "CF": "cent afr republ",
    "CG": "rep congo",
    "CI": "cote ivoire, ivory coast",
    "CN": "peoples r china, pr china, p r china",
    "CV": "cape verde",
    "DE": "fed rep ger, west germany, ger dem rep, deutschland",
    "DO": "dominican rep",
    "ES": "espana",
    "FK": "falkland island, falkland islands",
    "FM": "micronesia",
    "GB": "uk, u k, great britain, england, scotland, wales, northern ireland, north ireland",
    "GQ": "equat guinea",
    "IT": "italia",
    "KN": "st kitts and nevi",
    "KR": "korea, republic of korea",
    "MK": "macedonia",
    "MO": "macau",
    "NL": "holland",
    "PF": "fr polynesia",
    "PG": "papua n guinea",
    "PS": "palestine, palestinian territory",
    "RU": "russia",
    "SZ": "swaziland",
    "TR": "turkey",
    "TT": "trinidad tobago",
    "US": "usa, u s a, u s",
    "VA": "vatican",
}
WITHOUT_CODE = ["Kosovo", "USSR", "Czechoslovakia", "Yugoslavia", "Netherlands Antilles"]
IN_THE_STATE_OF_GEORGIA = r"\b(?:atlanta|athens|augusta|savannah)\b"
LONGEST_NAME = 4  # words


def country_named(name: pl.Expr) -> pl.Expr:
    """From a name or a code of two or three letters; null if it is neither."""
    return _plain(name).replace_strict(_codes() | _names(), default=None)


def countries_of(addresses: pl.Series) -> pl.Series:
    """Only the end of an address counts, since a street can be named like a country."""
    text, end = pl.col("text"), pl.col("end")
    without_mail = pl.first().str.replace_all(
        r"(?i)(?:electronic address:|e-?mail:)?\s*\S+@\S+", ""
    )
    places = _states() | _names()
    last_words = (
        end.str.split(" ").list.tail(length).list.join(" ").replace_strict(places, default=None)
        for length in range(LONGEST_NAME, 0, -1)
    )
    # Old American addresses end in a state, as in "CA 94305".
    state = text.str.extract(r", ?([A-Z]{2})(?: [0-9-]{5,10})?$").is_in(_state_codes())
    is_american = state | (end.eq("georgia") & folded(text).str.contains(IN_THE_STATE_OF_GEORGIA))
    country = pl.coalesce(
        pl.when(is_american).then(pl.lit(_names()["usa"])),
        _plain(text.str.extract("[^,]*,[^,]*$", 0)).replace_strict(_names(), default=None),
        end.replace_strict(places, default=None),
        *last_words,
    )
    return (
        addresses.to_frame()
        .lazy()
        .select(text=without_mail.str.strip_chars(" .;,"))
        .with_columns(end=_plain(text.str.extract("[^,]*$", 0)))
        .select(country=country)
        .collect()
        .to_series()
    )


def _plain(name: pl.Expr) -> pl.Expr:
    letters = folded(name).str.replace_all("['’]", "").str.replace_all(r"\P{L}+", " ")
    return letters.str.strip_chars().str.strip_prefix("the ")


def _keyed(pairs: list[tuple[str, str]]) -> dict[str, str]:
    table = pl.DataFrame(pairs, ["spelling", "name"], orient="row")
    return dict(table.select(_plain(pl.col("spelling")), "name").rows())


@cache
def _codes() -> dict[str, str]:
    return {
        code.lower(): getattr(country, "common_name", country.name)
        for country in pycountry.countries
        for code in (country.alpha_2, country.alpha_3)
    }


@cache
def _names() -> dict[str, str]:
    kinds = "name", "official_name", "common_name"
    spellings = [
        (getattr(country, kind, country.name), country.alpha_2)
        for country in pycountry.countries
        for kind in kinds
    ]
    spellings += [(name, code) for code, names in OTHER_NAMES.items() for name in names.split(", ")]
    named = [(spelling, _codes()[code.lower()]) for spelling, code in spellings]
    return _keyed(named + [(name, name) for name in WITHOUT_CODE])


@cache
def _states() -> dict[str, str]:
    states = pycountry.subdivisions.get(country_code="US")
    return _keyed([(state.name, _names()["usa"]) for state in states])


def _state_codes() -> list[str]:
    return [state.code[3:] for state in pycountry.subdivisions.get(country_code="US")]
