"""Run the paper's study, or the fields, on synthetic corpora, and tabulate each rule's cost.

python -m benchmarks.scale [PUBLICATIONS]... [--fields]
"""

import json
import time
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from typing import Annotated

import numpy as np
import polars as pl
import typer
import yaml

from benchmarks.inputs import Source
from benchmarks.timing import cost_of_module
from scifields import cluster, matrices
from scifields.clustering.optimisers import Runs
from scifields.clustering.sweep import sweep
from scifields.layout import PIPELINE
from scifields.matrices import Matrix
from scifields.planning.plan import Plan
from scifields.relatedness.top_k import MANY_DOCUMENTS, top_k_product
from scifields.workflow.resources import DEMO_MB, memory_request

SIZES = [32_000, 320_000, 3_200_000]  # the funnel keeps 93%, so the last passes the paper's size
RECORDS = "demo/synthetic-pubmed.xml.gz"
MB_IN_MIB = 2**20 / 1e6


def compile_kernels() -> None:
    """Otherwise the first size to need a kernel pays for it, and growth looks less than it is."""
    one_term = Matrix(np.ones((MANY_DOCUMENTS, 1), np.float32))
    top_k_product(one_term[:1], one_term, 1)
    cluster(np.ones((4, 4)), 0.1, [1, 1, 1, 0])


def study_command(size: int, results: Path, memory: float) -> list[str]:
    return [
        *("snakemake", "study", "--quiet", "--snakefile", str(PIPELINE / "Snakefile")),
        *("--directory", str(results), "--configfile", str(PIPELINE / "config/paper.yaml")),
        *("--config", "results=.", f"demo={{publications: {size}}}", f"memory={memory}"),
    ]


def fields_command(size: int, results: Path, memory: float) -> list[str]:
    """On the records of the study of that size."""
    study = results.with_name(f"scale-{size}")
    if not (study / RECORDS).exists():
        Source("synthetic", {"results": str(study), "demo": {"publications": size}}).make(RECORDS)
    options = "--out", str(results), "--set", f"memory={memory}"
    return ["scifields", "fields", str(study / RECORDS), *options]


def sweep_fused(results: Path, cores: int) -> None:
    """Cluster the fields' network as a study would, and keep the cost beside the rules'."""
    resolutions = yaml.safe_load((PIPELINE / "config/paper.yaml").read_text())["study"][
        "resolutions"
    ]
    network, start = (
        matrices.load(results / "work/fields/networks/FUSED/FUSED"),
        time.perf_counter(),
    )
    sweep(network, network.shape[0], Runs(list(map(float, resolutions)), threads=cores))
    cost = {"s": time.perf_counter() - start, "max_rss": getrusage(RUSAGE_SELF).ru_maxrss / 2**10}
    (results / "sweep.json").write_text(json.dumps(cost))


def costs(size: int, results: Path) -> pl.DataFrame:
    """For each rule its jobs' total time, their highest peak, and their requests over peaks."""
    rows = [{"rule": "**the whole run**", **json.loads((results / "whole.json").read_text())}]
    for log in sorted((results / "logs").rglob("*.tsv"), key=lambda log: log.stat().st_mtime):
        job = pl.read_csv(log, separator="\t", glob=False).row(0, named=True)
        if "input_mb" in job:  # the others are shell commands
            rule = Path(log.relative_to(results / "logs").parts[0]).stem
            input_mb = DEMO_MB * size if rule == "generate_demo" else job["input_mb"]
            like = rule.removesuffix("_at_one_granularity")
            asked = memory_request(like, input_mb, job["threads"]) / MB_IN_MIB
            rows.append({"rule": rule, **job, "margin": asked / job["max_rss"]})
    if (swept := results / "sweep.json").exists():
        rows.append(
            {"rule": "*after it: 11 resolutions of FUSED*", **json.loads(swept.read_text())}
        )
    return (
        pl.DataFrame(rows, infer_schema_length=None)
        .group_by("rule", maintain_order=True)
        .agg(pl.sum("s"), pl.max("max_rss"), least=pl.min("margin"), most=pl.max("margin"))
    )


def print_table(folders: dict[int, Path], fields: bool) -> None:
    plans = [Plan.load(folder / "work/plan.json") for folder in folders.values()]
    sizes = [f"{plan.corpus if fields else plan.publications:,}" for plan in plans]
    runs = [costs(*run).rows_by_key("rule", named=True, unique=True) for run in folders.items()]
    heads = [*(f"{size}: s" for size in sizes), "growth", *(f"{size}: MiB" for size in sizes)]
    print("| rule |", " | ".join(heads), "| growth | request / peak |")
    print("|---|" + "--:|" * (len(heads) + 2))
    for rule in runs[-1]:
        rows, cells = [run[rule] for run in runs], [rule]
        for column, digits in (("s", 1), ("max_rss", 0)):
            values = [row[column] for row in rows]
            cells += [f"{value:,.{digits}f}" for value in values]
            cells.append(f"{values[-1] / values[-2]:.1f}" if any(values[-2:-1]) else "")
        margins = [row[end] for row in rows for end in ("least", "most") if row[end]]
        cells.append(f"{min(margins):.2f} to {max(margins):.2f}" if margins else "")
        print("|", " | ".join(cells), "|")


def main(
    sizes: Annotated[list[int] | None, typer.Argument()] = None,
    scratch: Annotated[Path, typer.Option(help="Keeps the runs.")] = Path("results/benchmarks"),
    fields: bool = False,
    cores: int = 2,
    memory: float = 20,
) -> None:
    """A size that has been run to its end in `scratch` is not run again."""
    name, command = ("fields", fields_command) if fields else ("scale", study_command)
    folders = {size: scratch.resolve() / f"{name}-{size}" for size in sizes or SIZES}
    compile_kernels()
    for size, folder in folders.items():
        if not (folder / "whole.json").exists():
            whole = cost_of_module(*command(size, folder, memory), "--cores", cores)
            (folder / "whole.json").write_text(json.dumps(whole))
    for folder in folders.values():
        if fields and not (folder / "sweep.json").exists():
            sweep_fused(folder, cores)
    print_table(folders, fields)


if __name__ == "__main__":
    typer.run(main)
