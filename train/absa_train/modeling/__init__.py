"""Encoders, the classifier, and the files of a run."""
