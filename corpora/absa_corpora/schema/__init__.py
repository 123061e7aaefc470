"""The record types, the input options and the grammar of operation names."""
