"""The units of each publication, and their shares in it."""

from collections.abc import Sequence

import polars as pl

from scifields.errors import UserError, suggestion
from scifields.impact.countries import countries_of, country_named
from scifields.impact.institutions import institution_key, institutions_of, told_apart
from scifields.impact.population import own_column
from scifields.impact.spelling import as_most_often_spelt, key_of

COUNTRY, INSTITUTION = "country", "institution"
LISTS = {COUNTRY: "countries", INSTITUTION: "institutions"}
UNIT_COLUMN = (
    r"unit|countr|institut|organi[sz]ation|universit|department|facult|group|funder|region"
)
SCHEMA = {"id": pl.String, "unit_type": pl.String, "unit": pl.String, "weight": pl.Float64}


def unit_weights(
    ids: pl.Series,
    corpus: pl.LazyFrame,
    attributes: pl.LazyFrame,
    wanted: Sequence[str] | None,
    field: str,
    counting: str,
    aliases: pl.DataFrame | None,
) -> pl.DataFrame:
    """`id, unit_type, unit, weight` for the publications `ids`. What names no unit has a null."""
    scored = ids.to_frame("id")
    records = corpus.select("id", "wos", "addresses", *LISTS.values()).join(
        scored.lazy(), "id", "semi"
    )
    known = _from_addresses(records.collect(engine="streaming"))
    columns = attributes.select("column").unique().collect(engine="streaming")["column"].sort()
    tables = [pl.DataFrame(schema=SCHEMA)]
    for kind in wanted or _usual_kinds(columns.filter(~columns.is_in([field, "field"])), known):
        if kind in known and kind not in columns:
            items = known[kind]
        else:
            listed = own_column(attributes, kind, "impact.units").join(scored, "id", "semi")
            items = as_most_often_spelt(listed.select("id", unit="value"), "unit", _key(kind))
            if kind == COUNTRY:  # or "England" would stand for Scotland too
                items = items.with_columns(unit=_as_in_standard(pl.col("unit")))
        if aliases is not None:
            alias = dict(aliases.select(_key(kind, "alias"), "unit").rows())
            renamed = _key(kind).replace_strict(alias, default=None, return_dtype=pl.String)
            items = items.with_columns(pl.coalesce(renamed, "unit").alias("unit"))
        counts = scored.join(items, "id", "left").group_by("id", "unit").len()
        share = (
            pl.col("len") / pl.sum("len").over("id") if counting == "fractional" else pl.lit(1.0)
        )
        tables.append(counts.select("id", unit_type=pl.lit(kind), unit="unit", weight=share))
    return pl.concat(tables).sort("id", "unit_type", "unit")


def chosen_units(weights: pl.DataFrame, names: Sequence[str] | None) -> pl.DataFrame:
    """`unit_type, unit` of the units that these names mean, or of all."""
    units = weights.select("unit_type", "unit").unique().drop_nulls()
    if not names:
        return units
    found = [units.clear().with_columns(name=pl.lit(None, pl.String))]
    for (kind,), some in units.group_by("unit_type"):
        asked = pl.DataFrame({"name": names}).with_columns(key=_key(kind, "name"))
        found.append(some.with_columns(key=_key(kind)).join(asked, "key").drop("key"))
    chosen = pl.concat(found)
    for name in names:
        if name not in chosen["name"]:
            largest = weights["unit"].drop_nulls().value_counts().sort("count", "unit")["unit"]
            hint = suggestion(name, largest) if len(largest) else ""
            hint = hint if len(hint) < 200 else "Take the names from impact/weights.csv."
            raise UserError(f"Setting impact.only: no scored publication is of {name}. {hint}")
    return chosen.drop("name").unique()


def _usual_kinds(columns: pl.Series, known: dict[str, pl.DataFrame]) -> list[str]:
    """What the addresses give, and the user's columns: those named like units, or else all."""
    own = columns.filter(columns.str.contains(UNIT_COLUMN)).to_list()
    return list(dict.fromkeys([*known, *own])) or columns.to_list()


def _key(kind: str, column: str = "unit") -> pl.Expr:
    name = pl.col(column)
    if kind == COUNTRY:
        return key_of(_as_in_standard(name))
    return institution_key(name) if kind == INSTITUTION else key_of(name)


def _as_in_standard(country: pl.Expr) -> pl.Expr:
    return pl.coalesce(country_named(country), country)


def _from_addresses(records: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """For countries and institutions, `id, unit` for each address. OpenAlex's own lists go first.

    Web of Science's list of institutions is not used: it has a parent beside its member.
    """

    def exploded(table: pl.DataFrame, column: str) -> pl.DataFrame:
        items = table.select("id", unit=column, leads=pl.col("wos").is_not_null())
        return items.explode("unit", empty_as_null=False, keep_nulls=False)

    has_lists = pl.col("countries").is_not_null() & pl.col("wos").is_null()
    has_lists |= pl.col("countries").is_not_null() & pl.col("addresses").is_null()
    addresses = exploded(records.filter(~has_lists), "addresses")
    parsed = addresses.with_columns(
        country=countries_of(addresses["unit"]),
        institution=institutions_of(addresses["unit"], addresses["leads"]),
    )
    parsed = parsed.with_columns(institution=told_apart(parsed))
    found = {}
    for kind, column in LISTS.items():
        listed = exploded(records.filter(has_lists), column).drop("leads")
        if kind == COUNTRY:
            listed = listed.with_columns(unit=country_named(pl.col("unit")))
        items = pl.concat([parsed.select("id", unit=kind), listed])
        if items["unit"].count():
            found[kind] = as_most_often_spelt(items, "unit", _key(kind))
    return found
