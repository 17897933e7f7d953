"""Clusters to a ranking of the measures: accuracy, granularity, curves and figures."""
