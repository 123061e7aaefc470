"""Stored files: atomic writes, output directories, manifests, shards, tables and the download cache."""
