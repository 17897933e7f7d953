"""Files to records: one module for each input format."""
