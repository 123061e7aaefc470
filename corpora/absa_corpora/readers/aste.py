"""ASTE triplets (Xu et al. 2020): `tokens####[([target's tokens], [opinion's tokens], 'POS'), …]`."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from absa_corpora.readers.text import iter_nonblank_lines
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row

_TRIPLET = re.compile(r"""[(\[]\[(\d{1,6}(?:,\d{1,6})*)\],\[[\d,-]*\],['"](\w+)['"][)\]],?""")
_MERGE_NOTICE = "triplets that differ only in their opinion are one aspect"
_SYNTAX_ERROR = "the triplets cannot be read. Write them as ####[([0, 1], [3], 'POS')]."


def read_rows(path: Path, _: Input) -> Iterator[Row]:
    for location, line in iter_nonblank_lines(path):
        text, _separator, triplets = line.rpartition("####")
        while "####" in text and all("=" in tag for tag in text.rpartition("####")[2].split()):
            text = text.rpartition("####")[0]  # a column of word=TAG pairs, which would leak the labels
        triplets = "".join(triplets.split())
        if not text or _TRIPLET.sub("", triplets) != "[]":
            yield Row(location, line, error_message=_SYNTAX_ERROR)
            continue
        if triplets == "[]":
            yield Row(location, text, has_no_aspects=True)
        tokens = list(re.finditer(r"[^ ]+", text))
        for (target, label), count in Counter(_TRIPLET.findall(triplets)).items():
            indices = [int(index) for index in target.split(",")]
            if (last := max(indices)) >= len(tokens):
                yield Row(location, text, label=label, error_message=f"the text has no token {last}. Count from 0.")
            else:
                start, end = tokens[min(indices)].start(), tokens[last].end()
                yield Row(
                    location, text, text[start:end], start, end, label, notice=_MERGE_NOTICE if count > 1 else None
                )
