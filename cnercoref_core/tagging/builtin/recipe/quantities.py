"""Dates, durations, sums of money and numbers, with the ends that the official model gives them.

Each word becomes one letter, so that a phrase is a regular expression over the sentence.
"""

import re

from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Phrase

_WORDS = {
    "N": "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion "
    "dozen zero half hundreds thousands millions billions dozens",
    "O": "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    "W": "monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight",
    "U": "seconds minute minutes hour hours day days week weeks weekend fortnight month months year years decade "
    "decades century centuries",
    "P": "morning afternoon evening night spring summer autumn winter season",
    "u": "% percent km kilometres kilometers kilometre kilometer m metres meters metre meter cm mm mi mile miles foot "
    "feet ft inch inches yard yards acre acres hectares kg kilograms g grams lb ounces oz ton tons tonnes litres "
    "liters gallons ml mph knots degrees ° °c °f points hp kw mw hz",
    "q": "square cubic nautical",
    "c": "dollar dollars cent cents euro euros franc francs pence shilling shillings guineas yen rupees pound pounds",
    "$": "$ us$ £ € ¥",
    "k": "a.m. p.m. am pm o'clock",
    "E": "bc ad bce ce b.c. a.d.",
    "m": "about approximately nearly almost roughly",
    "v": "over around",
    "g": "more less fewer",
    "h": "than",
    "t": "the",
    "a": "a an",
    "f": "few several many",
    "r": "next last following previous past same",
    "d": "this that every each",
    "e": "early late mid",
    "l": "later earlier",
    "b": "ago old",
    "-": "-",
    "~": "–",
    ",": ",",
    "/": "/",
    "o": "of",
}
_LETTERS = {word: letter for letter, words in _WORDS.items() for word in words.split()}
_MONTHS = "January February March April May June July August September October November December"
_FORMS = {
    "M": _MONTHS.replace(" ", "|") + r"|(Jan|Feb|Aug|Sept|Oct|Nov|Dec)\.",
    "Y": r"(1\d|20)\d\d([-–]\d{2,4})?",
    "S": r"(mid-)?\d{3}0'?s",
    "T": r"\d\d?:\d\d",
    "O": r"\d+(st|nd|rd|th)",
    "N": r"\d+([.,/]\d+)*|\.\d+|(?i:(twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)-[a-z]+)",
}
_FORM = re.compile("|".join(f"(?P<{letter}>{form})" for letter, form in _FORMS.items()))

_ROUGHLY = "(?:m|v|gh)?"
_NUMBER = "(?:N(?:-?N)*)"
_PHRASES = [
    ("MONEY", rf"{_ROUGHLY}(?:\$[NY]N*|{_NUMBER}c)"),
    ("DATETIME", r"(?:W,?)?(?:(?:N~)?[NO]o?M(?:,?Y)?|M[NO](?:,?Y)?)|(?:e-?)?M(?:o?Y)?"),
    ("DATETIME", r"[NY]E|E[NY]|[TN]k|T|t?(?:e-?)?(?:S|O-?UE?)"),
    ("DATETIME", rf"(?:t[rO]|O(?=N))(?:{_NUMBER}|f)?U|{_ROUGHLY}(?:{_NUMBER}|a?f)-?U(?:-?[bl])?|aU[bl]"),
    ("DATETIME", r"(?:l?d|t?r)[UP]|WP?|e-?Y|Y(?:[-~][YN])?"),
    ("MEASURE", rf"{_ROUGHLY}{_NUMBER}-?q?u(?:/.)?"),
    ("MEASURE", rf"(?:m|gh)?{_NUMBER}|v(?=NN)N+|O"),
]


def add_quantities(draft: Draft) -> None:
    letters = [_letter(word) if draft.is_free(at, at) else "." for at, word in enumerate(draft.words)]
    for name, pattern in _PHRASES:
        for match in re.finditer(pattern, "".join(letters)):
            first, last = match.start(), match.end() - 1
            letters[first : last + 1] = "." * len(match[0])
            text = draft.text(first, last).lower()
            # "One" is often a pronoun, and a sentence may open with the verb "May".
            optional = (text == "one" and letters[last + 1 : last + 2] != ["o"]) or (text == "may" and not first)
            draft.phrases.append(Phrase(first, last, (name,), "quantity", optional=optional))


def is_date_word(word: str) -> bool:
    return _letter(word) in "MWE"


def _letter(word: str) -> str:
    match = _FORM.fullmatch(word)
    return str(match.lastgroup) if match else _LETTERS.get(word.lower(), ".")
