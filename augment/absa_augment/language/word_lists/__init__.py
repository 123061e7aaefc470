"""The word lists of the rules. All words are in lower case."""
