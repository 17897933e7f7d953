"""Synthetic corpora with planted topics, for the demo, the tests and the benchmarks."""
