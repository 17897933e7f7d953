"""Refuse a local run that cannot fit in memory, as early as that can be told."""

import os

from scifields.errors import UserError

LIMIT = "SCIFIELDS_MEMORY_MB"  # the workflow sets this for its jobs, unless they run on a cluster
# And these, if fields or a study of all years follow, and if those use FUSED.
TAKES_ALL, FUSES_ALL = "SCIFIELDS_TAKES_ALL", "SCIFIELDS_FUSES_ALL"
MB_IN_GIB = 2**30 / 1e6
BASE_MB, MB_FOR_RECORD, MB_FOR_REFERENCE, MB_FOR_BYTE = 300, 1.25e-3, 4e-5, 1.25e-6
DEMO_RECORD = 1, 44, 2050  # with its references, and the bytes of its abstract


def machine_mb() -> int:
    return int(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e6)


def refuse_corpus_beyond_limit(records: float, references: float, abstract_bytes: float) -> None:
    """By the peak of a whole run. docs/performance.md has the measurements."""
    needed = BASE_MB + MB_FOR_RECORD * records
    needed += MB_FOR_REFERENCE * references * (TAKES_ALL in os.environ)
    needed += MB_FOR_BYTE * abstract_bytes * (FUSES_ALL in os.environ)
    if needed > (limit := float(os.environ.get(LIMIT, "inf"))):
        raise UserError(
            f"A corpus of about {float(f'{records:.2g}'):,.0f} records needs about "
            f"{needed / MB_IN_GIB:,.1f} GiB of memory, and has {limit / MB_IN_GIB:,.1f}. "
            "Use a larger machine or a cluster, or fewer records. "
            "If there is more memory than that, set memory to its size in GiB."
        )
