"""Records to one corpus of works and citations, and the selection of publications from it."""
