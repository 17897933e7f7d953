"""Refuse a local run that cannot fit in memory, as early as that can be told."""

import os

from scifields.errors import UserError

LIMIT = "SCIFIELDS_MEMORY_MB"  # the workflow sets this for its jobs, unless they run on a cluster
TAKES_ALL = "SCIFIELDS_TAKES_ALL"  # and this, if fields or a study of all years follow
MB_IN_GIB = 2**30 / 1e6
# MB for each record, and for each reference.
FOR_CORPUS, FOR_ALL = (1.25e-3, 0), (1.25e-3, 4e-5)
TYPICAL_REFERENCES = 44


def machine_mb() -> int:
    return int(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e6)


def refuse_beyond_limit(needed_mb: float, what: str) -> None:
    limit = float(os.environ.get(LIMIT, "inf"))
    if needed_mb > limit:
        raise UserError(
            f"{what} needs about {needed_mb / MB_IN_GIB:,.1f} GiB of memory, and has "
            f"{limit / MB_IN_GIB:,.1f}. Use a larger machine or a cluster, or fewer records. "
            "If there is more memory than that, set memory to its size in GiB."
        )


def refuse_corpus_beyond_limit(records: float, references: float) -> None:
    """By the peak of a whole run. docs/performance.md has the measurements."""
    per_record, per_reference = FOR_ALL if TAKES_ALL in os.environ else FOR_CORPUS
    needed = 300 + per_record * records + per_reference * references
    refuse_beyond_limit(needed, f"A corpus of about {float(f'{records:.2g}'):,.0f} records")
