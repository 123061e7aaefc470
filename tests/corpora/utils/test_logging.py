from absa_corpora.utils.logging import escape_control_characters


def test_control_characters_are_escaped():
    assert escape_control_characters("a\x1b[2J\né") == r"a\x1b[2J\né"
