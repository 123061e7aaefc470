"""One reader per input format. Each yields unvalidated rows."""
