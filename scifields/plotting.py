"""What all figures share."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
ORANGE, SKY, GREEN, BLUE, RED, PURPLE = (
    "#E69F00", "#56B4E9", "#009E73", "#0072B2", "#D55E00", "#CC79A7",
)  # fmt: skip
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals ask for embedded TrueType
    "savefig.dpi": 300,
}


def styled(has_users_text: bool = False) -> AbstractContextManager[None]:
    """Matplotlib would take what stands between two dollar signs for a formula."""
    return mpl.rc_context(STYLE | {"text.parse_math": not has_users_text})


def save(figures: Mapping[str, Figure], paths: Iterable[Path]) -> None:
    """Write each path: its stem names the figure, and its suffix the format."""
    for path in paths:
        # Without a date, the same results give the same bytes.
        figures[path.stem].savefig(path, metadata={"CreationDate": None})
