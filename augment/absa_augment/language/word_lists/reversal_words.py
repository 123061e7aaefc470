"""The words that reversing an opinion depends on."""

CONTRACTION_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
AFFIRMATIVE_FORMS = {"never": "always", "no": "some", "without": "with", "nothing": "something", "none": "all"}
REMOVABLE_NEGATIONS = frozenset("not n't nt hardly barely".split())
PRESENCE_FORMS = {"unable": "able", "lacks": "has", "lacked": "had"}
NEGATED_AUXILIARY_BY_TAG = {"VBZ": "does not", "VBD": "did not", "VBP": "do not", "VB": "do not"}
EXCESS_ADVERBS = frozenset("too overly enough".split())
INDEFINITE_DETERMINERS = frozenset("a an some many several".split())

# Antonyms of a sense that reviews do not use: "works ill" does not reverse "works well".
WRONG_SENSE_ANTONYMS = frozenset(
    "ill coarse littler imperfectly tense solid evil hesitant hollow readable loose false unable left".split()
)
# These apply to one kind of aspect, so they would not clearly reverse an opinion on another.
ASPECT_SPECIFIC_OPINIONS = frozenset("dry warm soggy crowded amazed smooth clear correct oily greasy watery".split())
# These describe people, so they replace only participles such as "thrilled".
EMOTION_ADJECTIVES = frozenset("disappointed happy glad pleased satisfied impressed unhappy".split())
# By `Opinion.form` and the sentiment of the replacement.
GENERIC_OPINIONS = {
    ("a", 1): ("good", "great", "excellent"),
    ("a", -1): ("bad", "poor", "terrible"),
    ("r", 1): ("nicely", "perfectly"),
    ("r", -1): ("badly", "poorly"),
    ("er", 1): ("better",),
    ("er", -1): ("worse",),
    ("est", 1): ("best",),
    ("est", -1): ("worst",),
    ("NN", 1): ("advantage",),
    ("NN", -1): ("problem",),
    ("NNS", 1): ("advantages",),
    ("NNS", -1): ("problems",),
}
