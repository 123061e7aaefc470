from absa_augment.language.lexicon import LexiconEntry, look_up_word


def test_the_comparative_of_a_word_with_a_final_e_is_spelt_correctly():
    assert look_up_word("vagueer") == LexiconEntry() != look_up_word("vaguer")
