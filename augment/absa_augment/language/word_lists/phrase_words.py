"""The words that phrase selection depends on."""

DISCOURSE_MARKERS = frozenset(
    """and but or so yet however although though because since while if unless when also plus then as that
    otherwise still anyway besides unfortunately fortunately overall well oh""".split()
)
LIMITING_ADJECTIVES = frozenset(
    "other only same first last next own many few several such more most whole entire".split()
)
APPROVAL_WORDS = frozenset("well like liked likes works try".split())
WISH_WORDS = frozenset("could should needs wish expected".split())
EMOTION_VERBS = frozenset("love loved like liked enjoy enjoyed hate hated recommend".split())
CONDITIONALS = frozenset("if unless whether".split())
COMPLEMENT_PREPOSITIONS = frozenset("of than as like".split())
NEGATION_TERMINATORS = frozenset(", but and only".split())
