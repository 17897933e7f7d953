"""Decide whether there can be impact scores, and within which fields."""

import polars as pl

from scifields.corpus.funnel import Funnel
from scifields.impact.eligibility import (
    CATEGORIES,
    OURS,
    OWN_FIELD,
    Conditions,
    counted,
    is_ours,
    tally,
)
from scifields.planning.plan import Plan


def with_impact(
    plan: Plan,
    funnel: Funnel,
    attributes: pl.LazyFrame,
    conditions: Conditions,
    field: str,
    has_baselines: bool,
) -> Plan:
    # Baselines from elsewhere cannot be of this corpus's own fields.
    can_be_ours = "fields" not in plan.left_out and not has_baselines
    if field == "auto":
        has_own = len(attributes.filter(column=OWN_FIELD).head(1).collect())
        has_categories = funnel.corpus.select(pl.col(CATEGORIES).count()).collect().item()
        field = OWN_FIELD if has_own else OURS if can_be_ours or not has_categories else CATEGORIES
    left_out, reasons = (
        dict(plan.left_out),
        counted(funnel.corpus, funnel.citations, conditions)["reason"],
    )
    if not reasons.has_nulls():
        left_out["impact"] = (
            f"No publication can be scored: {tally(reasons)}. Add records with a year and a "
            "citation count, or see the settings impact.citations and impact.exported."
        )
    elif is_ours(field) and not can_be_ours:
        left_out["impact"] = (
            "The publications have no fields to be compared in. Add a column field to your table, "
            "or name its column in impact.field."
        )
    return plan._replace(scheme=field, impact_needs_fields=is_ours(field), left_out=left_out)
