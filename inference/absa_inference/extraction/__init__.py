"""The parts of aspect extraction that need no model: segmentation, words and tags."""
