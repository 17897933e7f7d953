"""Decide, once the corpus is known, which parts can run and how."""
