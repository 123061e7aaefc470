import pytest

from absa_corpora import InputError, read
from absa_corpora.readers.text import describe_encoding
from support.paths import CASES
from support.saved_forms import save_file_content


@pytest.mark.parametrize("delimiter", ["\t", ";"])
def test_stray_quotes_in_two_rows_keep_the_rows_between(tmp_path, delimiter):
    frame = read(save_file_content(tmp_path, "a.csv", (CASES / "quotes.tsv").read_text().replace("\t", delimiter)))
    assert list(frame.aspect) == ["keyboard", "battery", "fan", "screen", "hinge"]
    assert (frame.text[0][0], frame.text[3][-1]) == ('"', '"')


@pytest.mark.parametrize("text", ["Good tea\n2,000 people came", "Bad tea\nnever, never again"])
def test_a_quoted_text_whose_lines_hold_commas_stays_one_row(tmp_path, text):
    assert list(read(save_file_content(tmp_path, "a.csv", f'id,text\n1,"{text}"\n')).text) == [text]


@pytest.mark.parametrize(
    "content",
    [
        'text,aspect\n"' + "Good tea.\n" * 20_000,
        'text\n"' + "Good tea.\n" * 20_000 + '"\n',
        'text,aspect,note\nTea,Tea,"' + "x" * 2**20,
    ],
    ids=["unclosed", "closed", "one line"],
)
def test_a_quote_does_not_lift_the_size_limit(tmp_path, content):
    with pytest.raises(InputError, match=r"line 2: .* characters"):
        read(save_file_content(tmp_path, "a.csv", content))


def test_one_windows_1252_byte_affects_only_its_own_character(tmp_path):
    path = CASES / "one_bad_byte.csv"
    assert list(read(path).text) == ["The crème brûlée wasn’t good.", "The soup isn’t bad 😀", "Nice café."]
    assert describe_encoding(path) == "UTF-8 with Windows-1252 bytes"
    with pytest.raises(InputError, match="line 3: byte 0x81"):
        read(save_file_content(tmp_path, "a.csv", b"text\nTea\nT\x81a\n"))
