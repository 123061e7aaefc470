from absa_train.reporting.tables import Table


def test_names_stay_text_in_tables():
    table = Table("t", ["run"], [["a|b_<c> 5% \\x"]])
    assert r"| a\|b\_\<c\> 5% \\x |" in table.format_markdown()
    assert r"b\_\textless{}c\textgreater{} 5\% \textbackslash{}x" in table.format_latex()
