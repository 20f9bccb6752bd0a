"""English abbreviations whose full stop spaCy cuts off."""

# Something always follows these. Titles count only with their capital.
_NEVER_LAST = """
    approx appx cf esp incl excl viz eg ie vs
    Amb Assoc Asst Atty Brig Capt Cdr Cllr Cmdr Col Cpl Det Drs Fr Ft Govs Hon Insp Lt Maj Mme Mt
    Pres Profs Pte Pvt Reps Revd Rt Sens Sgt Supt"""
_NEVER_LAST_WORDS = frozenset(_NEVER_LAST.split())
# These may end a sentence, and then a capital follows.
_SOMETIMES_LAST = """
    al etc ibid resp avg dept govt univ assn natl intl misc est ed eds edn trans sr esq ave blvd rd
    hr hrs mins yr yrs lb lbs oz sq ft pt pts tsp tbsp cit"""
_SOMETIMES_LAST_WORDS = frozenset(_SOMETIMES_LAST.split())
# Many of these are words too, so only a number tells.
_BEFORE_NUMBERS = """
    fig figs tab eq eqs no nos vol vols pp ch chap sec sect para art ref refs app ca max min op tel
    ext ex prop res jan feb mar apr jun jul aug sep sept oct nov dec"""
_BEFORE_NUMBERS_WORDS = frozenset(_BEFORE_NUMBERS.split())


def is_abbreviation(word: str, following: str) -> bool:
    """Whether a full stop between these two tokens belongs to the first."""
    lower = word.lower()
    return (
        word in _NEVER_LAST_WORDS
        or lower in _NEVER_LAST_WORDS
        or (lower in _SOMETIMES_LAST_WORDS and not following[:1].isupper())
        or (lower in _BEFORE_NUMBERS_WORDS and any(map(str.isdigit, following[:2])))
    )
