"""Constituency parsers. Each converts spaCy sentences to `nltk.Tree`s whose leaves are spaCy tokens."""
