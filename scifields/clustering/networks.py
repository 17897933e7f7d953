"""What the steps of the Leiden algorithm share: a network, and labels on its nodes.

The largest arrays are made outside the kernels, since NumPy asks for huge pages and Numba does not.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scifields.kernels import Integer, kernel, prefetch, step
from scifields.matrices import Rows

Labels = NDArray[np.uint32]
Weights = NDArray[np.float64]

AHEAD = 4  # nodes, whose edges are fetched while an earlier one is at work


class Network(NamedTuple):
    """Symmetric, with positive edges and no loops."""

    edges: Rows
    weights: Weights


@step
def fetch_edges(edges: Rows, order: Labels, place: int) -> None:
    last = len(order) - 1
    prefetch(edges.starts, order[np.uint64(min(place + 2 * AHEAD, last))])
    start = edges.starts[order[np.uint64(min(place + AHEAD, last))]]
    for line in range(3):
        prefetch(edges.columns, start + 16 * line)
        prefetch(edges.values, start + 16 * line)


@kernel
def totals(labels: Labels, weights: Weights, count: Integer) -> tuple[Weights, Labels]:
    """The weight and the number of the nodes with each label."""
    sums, sizes = np.zeros(count), np.zeros(count, np.uint32)
    for node in range(len(labels)):
        sums[labels[node]] += weights[node]
        sizes[labels[node]] += 1
    return sums, sizes


@kernel
def renumber(labels: Labels) -> int:
    """Number the labels from 0 without gaps, in place, and return how many there are."""
    numbers, count = np.full(len(labels), len(labels), np.uint32), 0
    for node in range(len(labels)):
        number = min(numbers[labels[node]], count)
        count += number == count
        numbers[labels[node]] = labels[node] = number
    return count


@kernel
def number_by_label(labels: Labels, count: Integer, numbers: Labels) -> Labels:
    """Number the nodes in the order of their labels, and return each label's first number."""
    firsts = np.zeros(count + 2, np.uint32)
    for label in labels:
        firsts[label + 2] += 1
    for label in range(count):
        firsts[label + 2] += firsts[label + 1]
    for node in range(len(labels)):
        numbers[node] = firsts[labels[node] + 1]
        firsts[labels[node] + 1] += 1
    return firsts
