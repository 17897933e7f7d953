"""Time each stage beside its peers, check that their results agree, and print a table.

python -m benchmarks [STAGE]... [--records FILE_OR_FOLDER]...
"""

import os
from pathlib import Path
from typing import Annotated

import typer


def main(
    stages: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
    records: Annotated[list[Path] | None, typer.Option(help="More real abstracts.")] = None,
    publications: Annotated[int, typer.Option(help="The size of the synthetic corpus.")] = 200_000,
    scratch: Annotated[Path, typer.Option(help="Keeps the inputs.")] = Path("results/benchmarks"),
) -> None:
    # One thread for every contender. The libraries read these when they are imported.
    for library in ("POLARS_MAX", "NUMBA_NUM", "OMP_NUM", "OPENBLAS_NUM"):
        os.environ[f"{library}_THREADS"] = "1"
    from benchmarks.inputs import Inputs
    from benchmarks.stages import STAGES
    from benchmarks.timing import HEADER

    inputs = Inputs(scratch, records or [], publications)
    print(HEADER)
    for name in stages or STAGES:
        for row in STAGES[name](inputs):
            print(row, flush=True)


typer.run(main)
