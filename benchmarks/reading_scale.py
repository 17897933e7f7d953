"""Show that reading takes time in proportion to a file, and memory for one batch.

python -m benchmarks.reading_scale FILE
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from scifields.records.files import File
from scifields.records.store import store_records


def read(path: Path) -> tuple[float, float]:
    """Seconds, and the peak memory of this process in MiB."""
    start = time.perf_counter()
    store_records([path], path.with_suffix(".records"))
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(file: Path, copies: int = 1) -> None:
    """Read so many copies of an export, joined into one file, and then ten times as many."""
    with TemporaryDirectory() as scratch:
        for count in (copies, 10 * copies):
            joined = Path(scratch, f"{count}.txt")
            with joined.open("wb") as out:
                for _ in range(count):
                    with File(file).open_bytes() as data:
                        out.writelines(data)
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                seconds, peak = fresh.submit(read, joined).result()
            print(
                f"{joined.stat().st_size / 2**20:,.0f} MiB: {seconds:.1f} s, peak {peak:,.0f} MiB"
            )


if __name__ == "__main__":
    typer.run(main)
