"""Download PubMed records and their citations from iCite."""
