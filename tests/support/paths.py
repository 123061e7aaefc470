from pathlib import Path

TESTS = Path(__file__).parents[1]
REPOSITORY, CASES, FORMAT1 = TESTS.parent, TESTS / "cases", TESTS / "format1"
HARD_SPANS = CASES / "hard_spans.jsonl"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
