"""Corpus to networks: the costly components, and the measures that combine them."""
