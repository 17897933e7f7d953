"""A nested, labelled hierarchy of research fields."""
