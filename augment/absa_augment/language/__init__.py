"""English resources: word lists, the lexicon, and text handling that needs no parse."""
