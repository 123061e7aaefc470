"""Resolve a corpus argument to files, and load them."""
