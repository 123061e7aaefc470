import os
import subprocess
import sys

import pytest

from absa_corpora.utils.fingerprint import compute_fingerprint

SOURCE = """
import functools, re, torch
WORDS, PATTERN, WEIGHTS = {"tea", "soup", "pie"}, re.compile("a+"), torch.tensor([1.0, 2.0])
LOSS = torch.nn.CrossEntropyLoss(label_smoothing=0.1)

@functools.cache
def count_down(number):
    return count_down(number - 1) if number else 11

class Scorer:
    offset = 12

    def __init__(self, scale):
        self.scale = scale

    @property
    def bias(self):
        return 13

    def __call__(self, text, limit=14):
        return [word in WORDS for word in PATTERN.split(text)], WEIGHTS, LOSS, count_down(3)

def create(shift):
    scorer = Scorer(15)
    return lambda text: (scorer(text), shift)

value = create(16)
"""


def fingerprint_source(source):
    exec(source, namespace := {"__name__": "user_module"})
    return compute_fingerprint("value", namespace["value"])


def test_the_fingerprint_is_equal_across_processes_and_comments():
    code = f"{SOURCE}\nfrom absa_corpora.utils.fingerprint import compute_fingerprint as f\nprint(f('value', value))"
    output = subprocess.check_output([sys.executable, "-c", code], text=True, env=os.environ | {"PYTHONHASHSEED": "3"})
    assert output.strip() == fingerprint_source(SOURCE) == fingerprint_source(f"# a comment\n\n{SOURCE}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((str(n), "99") for n in range(11, 17)),
        ("pie", "cake"),
        ("a+", "b+"),
        ("2.0", "3.0"),
        ("0.1", "0.2"),
        ("- 1", "+ 1"),
    ],
)
def test_every_change_of_code_or_data_changes_the_fingerprint(old, new):
    assert fingerprint_source(SOURCE.replace(old, new)) != fingerprint_source(SOURCE)
