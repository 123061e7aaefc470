"""Findings about a corpus, and pages that show variants."""
