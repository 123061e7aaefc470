from absa_corpora.utils.hashing import hash_sentence


def test_the_same_sentence():
    assert hash_sentence("Good (hot) tea, isn't it?") == hash_sentence("good\u00a0-LRB- hot -RRB- tea is n't it")
    assert hash_sentence("Good tea") != hash_sentence("Good teas")
    assert hash_sentence("😍") != hash_sentence("😡")
