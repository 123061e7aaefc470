"""Corrections to the general lexicons, where they are wrong or incomplete for reviews."""

NEUTRAL_WORDS = """work works worked like enough well pretty top hot free lemon dark cold sour sweet smoke tank pan
    fried hard super right wild rich dim fall break boil hang bar chill kind please sure want wish help hope
    friend friends party special support play save share matter pay stop leave cut drop honestly truly definitely
    certainly seriously particularly incredibly insanely ridiculously unbelievably awfully terribly simply
    available ready lead led variety unexpected desert split stew grill tart bitter raw plain honest funny
    unbelievable crazy unusual decadent cheap cheaper funky damn fucking insane incomparable intense tough sinful
    chunky fat wicked flaky dense killer dying die blow addicted addictive complex limited significant
    care surprised forced force lucky able available protect dedicated wonder sorry odd complimentary
    randomly unfortunately fortunately""".split()
# Their vectors are near those of every opinion, but they would not clearly reverse one.
VAGUE_OPINIONS = frozenset(
    "weird strange odd wrong impossible sticky ill sick sorry sad fine cool worth fancy sharp".split()
)
# Intensifying and linking adverbs, with the WordNet synonyms that fit the same syntactic position.
ADVERB_SYNONYMS = {
    "really": ["truly"],
    "truly": ["really"],
    "also": ["likewise"],
    "quite": ["rather"],
    "almost": ["nearly"],
    "often": ["frequently"],
    "usually": ["normally"],
    "especially": ["particularly"],
    "extremely": ["highly"],
    "completely": ["totally", "entirely"],
    "however": ["nevertheless"],
    "maybe": ["perhaps"],
}
POSITIVE_WORDS = """tasty yummy flavorful flavourful crisp lightweight quick speedy cosy spacious sturdy intuitive rocks
    quickly easily plenty thrilled decent snappy crispy juicy plentiful accommodating user-friendly superbly
    seamlessly solidly acceptable unique preferred prefer speedily notch""".split()
NEGATIVE_WORDS = """soggy watery rubbery undercooked overcooked inedible flavorless flavourless unfriendly inattentive
    oily laggy pricey soso so-so crashes unappetizing uninspired dry died dies stopped stops quit frozen downfalls
    overheats overheated ignored rushed burnt bummer malfunction malfunctions skip chewy ceased spongy flimsy
    subpar""".split()
