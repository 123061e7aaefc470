"""Hold out a stratified dev set from a corpus store."""

from itertools import compress

from absa_augment.pipeline.corpus_store import CorpusStore, KeyFilter
from absa_augment.pipeline.grouping import find_connected_rows
from absa_corpora.schema.records import POLARITIES
from absa_corpora.utils.hashing import hash_values


def select_dev_keys(store: CorpusStore, fraction: float, seed: int, key_filter: KeyFilter) -> set[str]:
    """Return the sentence keys of `fraction` of the reviews, stratified by the set of labels that each has.

    A sentence with no review id is a review of its own.
    """
    if not fraction:
        return set()
    database, group_by_key = store.database, _group_by_review(store)

    def compute_sort_key(group: str, *has_polarity: bool) -> str:
        return f"{','.join(compress(POLARITIES, has_polarity))} {hash_values(seed, 'dev', group)}"

    database.create_function("is_eligible", 1, key_filter)
    database.create_function("get_group", 1, lambda key: group_by_key.get(key, key))
    database.create_function("sort_key", 4, compute_sort_key)
    query = """SELECT get_group(key) AS name FROM texts
        WHERE negative + neutral + positive AND is_eligible(key) GROUP BY name"""
    (group_count,) = database.execute(f"SELECT count(*) FROM ({query})").fetchone()
    dev_count = min(max(round(fraction * group_count), 1), group_count - 1)
    indices = {int((step + 0.5) * group_count / dev_count) for step in range(dev_count)}
    groups = database.execute(f"{query} ORDER BY sort_key(name, max(negative), max(neutral), max(positive))")
    dev_groups = {group for index, (group,) in enumerate(groups) if index in indices}
    return dev_groups | {key for key, group in group_by_key.items() if group in dev_groups}


def _group_by_review(store: CorpusStore) -> dict[str, str]:
    """Map each key that has a review id to the lowest key that review ids connect it with."""
    if not (pairs := store.database.execute("SELECT DISTINCT key, review FROM reviews ORDER BY key").fetchall()):
        return {}
    keys, reviews = zip(*pairs, strict=True)
    lowest_keys: dict[int, str] = {}
    groups = find_connected_rows([keys, reviews]).tolist()
    return {key: lowest_keys.setdefault(group, key) for key, group in zip(keys, groups, strict=True)}
