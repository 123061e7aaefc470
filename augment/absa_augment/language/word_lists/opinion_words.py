"""The words that opinion detection depends on."""

MEASURE_WORDS = frozenset(
    """long short large small big little huge tiny high low light heavy thin thick cheap cold hot warm full empty
    loud bright dim dark slim simple salty spicy tough extensive wide limited hard right lowest highest larger
    smaller bigger longer shorter lighter heavier higher lower cheaper largest early late sharp sensitive
    quickly easily louder""".split()
)
QUANTITY_NOUNS = frozenset("lot lots plenty tons".split())
INTENSIFIERS = frozenset(
    "very really so super pretty quite extremely just also always absolutely beyond incredibly".split()
)
COPULAS = frozenset("is are was were : -".split())
PARTITIVE_PREPOSITIONS = frozenset("of as like including".split())
ANAPHORS = frozenset("it they which that both everything all this these".split())
SENTENCE_ADVERBS = frozenset("unfortunately sadly fortunately luckily thankfully confident".split())
IRREALIS_MARKERS = frozenset(
    "if unless whether wish hope expect expected expecting supposed should might less instead".split()
)
NEGATIVE_POLARITY_ITEMS = frozenset("anything either even".split())
ABILITY_MODALS = frozenset("can ca could".split())
ABSENCE_PREDICATES = frozenset("unable lacks lacked lacking".split())
ABSENCE_WORDS = ABSENCE_PREDICATES | {"lack"}
FAILURE_PARTICLES = frozenset("out off apart down dead bad blank black loose".split())
# Opinion words that the lexicons give no sentiment, and that are not adjectives.
UNLISTED_OPINION_WORDS = frozenset(
    "too like liked likes try work works worked working must world lot lots star stars class kind forward".split()
)

# Lemmas
EVALUATIVE_NOUNS = frozenset(
    "problem issue trouble complaint drawback downfall downside flaw joy pleasure breeze".split()
)
EVALUATIVE_VERBS = frozenset(["like", "work"])  # as other parts of speech, these have no sentiment
FUNCTIONING_VERBS = frozenset("work fit try suggest exceed meet".split())
STATIVE_VERBS = FUNCTIONING_VERBS | {"like", "have"}
COGNITION_VERBS = frozenset("think know want need care mind believe understand say tell bother use buy".split())
POSSESSION_VERBS = frozenset("have offer show make provide give produce take deliver".split())
FAILURE_VERBS = frozenset(
    "snap stick tear jump crack burn melt flicker short split fry break freeze crash die stop quit fail".split()
)
DISLIKE_VERBS = frozenset("hate dislike regret avoid disappoint frustrate annoy complain".split())
DAMAGE_VERBS = frozenset("freeze crash lose waste ruin destroy kill burn stop cease".split())
