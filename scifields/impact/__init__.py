"""Field-normalised citation impact, with intervals (Sağlam and Friggens 2018)."""
