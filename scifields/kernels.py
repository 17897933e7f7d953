"""How every kernel is compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Cached, free of the GIL, and without fastmath, so that ties fall the same way everywhere."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def step(function: Function) -> Function:
    """A part of a kernel's inner loop. Inlining it avoids counting references to its arrays."""
    return cast(Function, njit(forceinline=True, error_model="numpy")(function))
