"""The English word lists of term grouping. Nouns are in the singular."""

# A property of the noun before it: "battery life" is about the battery.
ATTRIBUTES = """quality life lifespan volume size level speed time performance capacity resolution brightness clarity
    durability reliability strength length weight temperature selection variety choice option list range style type
    feature experience issue problem usage duration accuracy sensitivity layout design item"""

# Words that do not change the subject when they start a term.
MODIFIERS = """the a an this that these those my our your his her its their overall general very good great bad poor
    high low best top nice new old extra big large small medium full long short left right quality s m l xl xxl"""

# Too ambiguous to absorb longer terms: a "graphics card" is not a "credit card", nor "customer service" a "customer".
AMBIGUOUS_WORDS = """customer user client people product system card drive pad board center centre area part unit
    set thing use work power control line box out up in on off one"""

# "X of Y" is about Y.
QUANTITIES = "glass bottle cup bowl plate slice piece pair order amount number lot lack kind sort"

PREPOSITIONS = "of with on in for from at to"

# Not a plural, or not an inflection of the shorter word.
UNINFLECTED_WORDS = """lens bus gas status bonus virus campus canvas focus bios ios news dressing housing icing setting
    earring rating booking topping stuffing bearing building evening wedding seasoning programming"""

SPELLINGS = {
    "mice": "mouse",
    "knives": "knife",
    "shelves": "shelf",
    "children": "child",
    "feet": "foot",
    "teeth": "tooth",
    "men": "man",
    "women": "woman",
    "quizzes": "quiz",
    "clothe": "cloth",
    "colour": "color",
    "flavour": "flavor",
    "ambiance": "ambience",
}
