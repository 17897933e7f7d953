"""Networks to clusters: the Leiden algorithm on the Constant Potts Model."""
