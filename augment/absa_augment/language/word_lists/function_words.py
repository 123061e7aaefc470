"""Closed word classes."""

NEGATIONS = frozenset(
    """no not never none nothing nobody nowhere neither nor without hardly barely scarcely rarely seldom lack lacks
    lacked lacking cannot cant dont doesnt didnt isnt arent wasnt werent wont wouldnt couldnt shouldnt havent hasnt
    hadnt aint nt non""".split()
)
DETERMINERS = frozenset("a an the my your his its our their every each some any another".split())
PREVERBAL_WORDS = frozenset("i you he she we they will would can could should must may might".split())
FUNCTION_WORDS = (
    DETERMINERS
    | PREVERBAL_WORDS
    | frozenset(
        """this that these those it me him her us them there here who whom whose which what when where why how
        am is are was were be been being has have had having do does did done doing get gets got and but or so yet
        if because although though while unless since until as than then of in on at to for from by with about into
        over under up down out off after before during through between among against around near across despite
        all both few many much more most other such one two three also just even only very too it's i'm i've i'd
        i'll we're we've they're they've you're you'll that's there's everything everyone something anything""".split()
    )
)
