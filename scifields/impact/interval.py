"""The interval of one mean, for callers in Python."""

import numpy as np
from numpy.typing import ArrayLike

from scifields.chance import seeded
from scifields.errors import UserError, suggestion
from scifields.impact.resampling import CODES, Groups, Scheme, intervals


def stability_interval(
    scores: ArrayLike,
    method: str = "jackknife",
    replicates: int = 1000,
    weights: ArrayLike | None = None,
    share: float = 0.1,
    seed: int = 0,
) -> tuple[float, float]:
    """The 2.5th and 97.5th percentile of the weighted mean of resampled scores.

    `jackknife` and `subsample` leave out a `share` of them, or with 0 a single one. They show how
    sensitive the mean is; only `bootstrap` gives a confidence interval.
    """
    if method not in CODES:
        raise UserError(f"There is no method {method!r} for scores. {suggestion(method, CODES)}")
    try:
        values = np.asarray(scores, float)
        shares = np.ones_like(values) if weights is None else np.asarray(weights, float)
    except (TypeError, ValueError) as error:
        raise UserError(f"scores and weights must be numbers: {error}") from error
    if values.ndim != 1 or len(values) < 2 or not np.isfinite(values).all():
        raise UserError("scores must be two or more numbers, with none missing.")
    if shares.shape != values.shape or not (np.isfinite(shares) & (shares > 0)).all():
        raise UserError(f"weights must be {len(values)} numbers above 0.")
    if replicates < 2 or not 0 <= share <= 0.5 or seed < 0:
        raise UserError("replicates must be 2 or more, share from 0 to 0.5, and seed 0 or more.")
    whole = Groups(np.array([0]), np.array([len(values)]), seeded(seed))
    scheme = Scheme(CODES[method], int(replicates), float(share))
    lower, upper = intervals(values, shares, whole, scheme)[0, 0]
    return float(lower), float(upper)
