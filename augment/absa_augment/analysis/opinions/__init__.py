"""Detect each aspect's opinions in a dependency parse, and plan how to reverse them."""
