"""Utilities that do not depend on the record types."""
