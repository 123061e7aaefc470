"""The records of augmentation: edits, phrases, opinions and skip reasons."""
