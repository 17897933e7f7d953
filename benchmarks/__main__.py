"""Time each stage beside its peers, check that their results agree, and print a table.

python -m benchmarks [STAGE]... [--records FILE_OR_FOLDER]... [--hep-th ZIP] [--mesh-tree FILE]
"""

import os
from pathlib import Path
from typing import Annotated

import typer


def main(
    stages: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
    records: Annotated[list[Path] | None, typer.Option(help="A real corpus.")] = None,
    hep_th: Annotated[Path | None, typer.Option(help="The Pajek files of hep-th, zipped.")] = None,
    mesh_tree: Annotated[str, typer.Option(help="For the real corpora.")] = "none",
    publications: Annotated[
        int, typer.Option(help="The synthetic corpora have half, once and five times as many.")
    ] = 200_000,
    scratch: Annotated[Path, typer.Option(help="Keeps the inputs.")] = Path("results/benchmarks"),
) -> None:
    # One thread, unless a stage asks for more. The libraries read these when they are imported.
    for library in ("POLARS_MAX", "OMP_NUM", "OPENBLAS_NUM"):
        os.environ[f"{library}_THREADS"] = "1"
    from benchmarks import (
        accuracy,
        fields,
        hubs,
        impact,
        leiden,
        reading,
        realism,
        search,
        study,
        tagging,
        threads,
    )
    from benchmarks.inputs import Inputs
    from benchmarks.timing import HEADER

    known = {
        "pubmed": reading.pubmed_xml,
        "wos": reading.wos_text,
        "tagging": tagging.real_abstracts,
        "bm25": search.real_text,
        "bm25-large": search.synthetic_text,
        "neighbours": search.citations_and_mesh,
        "leiden": leiden.real_networks,
        "leiden-large": leiden.synthetic_networks,
        "threads": threads.two_beside_one,
        "hubs": hubs.with_and_without,
        "study": study.real_studies,
        "study-large": study.synthetic_study,
        "fields": fields.beside_tagging,
        "updates": fields.updates,
        "intervals": impact.beside_scipy,
        "impact-large": impact.large_cases,
        "realism": realism.table,
        "accuracy": accuracy.tables,
    }
    if unknown := set(stages or ()).difference(known):
        raise typer.BadParameter(f"{', '.join(unknown)}. The stages are {', '.join(known)}.")
    inputs = Inputs(scratch, records or [], hep_th, mesh_tree, publications)
    print(HEADER)
    for name in stages or known:
        for row in known[name](inputs):
            print(row, flush=True)


typer.run(main)
