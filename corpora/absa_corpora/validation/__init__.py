"""Validation of rows: term matching, spans, labels and rejected rows."""
