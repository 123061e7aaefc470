import pytest

from absa_corpora import InputError
from absa_inference.summary.grouping import assign_topics
from absa_inference.summary.topic_mapping import load_topic_mapping

EXPECTED = {"Batteries": "Power", "battery life": "Power", "power": "Power", "cafés": "Venue", "screen": "screen"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "battery,Power\ncafé,Venue".encode()),
        ("a.csv", '\ufeffTerm, Topic\r\n\r\nBATTERY , "Power"\r\nbatteries,power,\r\ncafé,Venue\r\n'.encode()),
        ("a.csv", "topic;aspect\nPower;battery\nVenue;café\n".encode("windows-1252")),
        ("a.txt", "battery\tPower\ncafé\tVenue\n".encode("utf-16")),
        ("a.json", '{"battery": "Power", "Venue": ["café"]}'.encode()),
        ("a.json", '[["battery", "Power"], {"term": "café", "topic": "Venue"}]'.encode()),
        ("a.json", '[{"topic": "Power", "terms": ["battery"]}, {"topic": "Venue", "terms": ["café"]}]'.encode()),
    ],
)
def test_a_mapping_file_is_read_as_typed(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert assign_topics(dict.fromkeys(EXPECTED, 1), load_topic_mapping(tmp_path / name)) == EXPECTED


def test_a_mapped_term_leaves_its_automatic_topic():
    expected = {"battery": "battery", "battery life": "Endurance"}
    assert assign_topics(dict.fromkeys(expected, 1), load_topic_mapping({"Battery Life": "Endurance"})) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "battery,Power\nBatteries,Hardware", "'Batteries' is mapped to both 'Power' and 'Hardware'"),
        ("a.json", '{"battery": "Power", "battery": "Hardware"}', "mapped to both"),
        ("a.csv", "battery,Power\nscreen,", r"\['screen'\] is not a term and its topic"),
        ("a.json", '{"battery": 1}', "is not a term and its topic"),
        ("a.json", '{"battery"', "not valid JSON"),
        ("a.json", "1", "holds no mapping"),
    ],
)
def test_an_invalid_mapping_is_rejected(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=rf"topics \(--topics\): .*{message}"):
        load_topic_mapping(tmp_path / name)
