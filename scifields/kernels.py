"""How every kernel is compiled and cached, and how it reaches memory."""

import atexit
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic
from platformdirs import user_cache_path

from scifields.matrices import Rows

type Integer = Any  # of any width: in a kernel, NumPy's integers and Python's are one


def kernel[Function: Callable](function: Function) -> Function:
    """Cached, free of the GIL, and without fastmath, so that ties fall the same way everywhere."""
    callers = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder(callers, Path(function.__code__.co_filename).parent))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = callers


def step[Function: Callable](function: Function) -> Function:
    """A part of a kernel's inner loop. Inlining it avoids counting references to its arrays."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy")(function))


@step
def entries_of(matrix: Rows, row: Integer) -> range:
    return range(np.uint64(matrix.starts[row]), np.uint64(matrix.starts[np.uint64(row + 1)]))


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:  # noqa: ANN401
    """In a kernel, have the processor start to load `array[index]`. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:  # noqa: ANN401
        data = context.make_array(array)(context, builder, values[0]).data
        place = builder.gep(data, [context.cast(builder, values[1], index, types.intp)])
        address = builder.bitcast(place, cgutils.voidptr_t)
        for_reading, into_all_caches, as_data = map(cgutils.int32_t, (0, 3, 1))
        arguments = [address, for_reading, into_all_caches, as_data]
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments
        )

    return types.void(array, index), generate


@intrinsic
def ones_in(typing: Any, bits: Any) -> Any:  # noqa: ANN401
    """In a kernel, the number of bits that are set."""
    return bits(bits), lambda context, builder, signature, values: builder.ctpop(values[0])


@cache
def _cache_folder(chosen: str, subpackage: Path) -> Path:
    """Outside the installation, which may be read-only, and apart for each processor and version.

    Numba replaces each file atomically, but an index and its data separately. Jobs that race in
    one such folder write the same things, so no order of their writes can mix them up. Numba
    sees a change to a kernel's own file only, so the files of its steps count as its version.
    """
    shared = Path(__file__), Path(__file__).with_name("chance.py")
    sources = b"".join(map(Path.read_bytes, [*shared, *sorted(subpackage.glob("*.py"))]))
    machine = f"{numba.__version__} {get_host_cpu_features()}".encode()
    target = sha256(machine + sources).hexdigest()[:12]
    folder = Path(chosen or user_cache_path("scifields"), f"kernels-{target}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:  # compute nodes can have no home to write to
        folder = Path(tempfile.mkdtemp(prefix="scifields-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
