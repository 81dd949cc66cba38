"""The 29 classes of Concept and Named Entity Recognition (Martinelli et al., 2024)."""

from collections.abc import Collection

CNER_CLASSES: dict[str, str] = {
    "ANIMAL": "Animals other than people: a horse, the brown bear",
    "ARTIFACT": "Made things, such as tools, vehicles and products: a kettle, the ferry",
    "ASSET": "Holdings and resources that have value: savings, an inheritance",
    "BIOLOGY": "Organisms, cells and the material of life; to CNER taggers, also most non-mammals: a virus, a wasp",
    "CELESTIAL": "Bodies in space: the Moon, a galaxy",
    "CULTURE": "Religions, ideologies and customs: Hinduism, liberalism",
    "DATETIME": "Points in the calendar or the day: 4 May, that morning",
    "DISCIPLINE": "Fields of study, trades and sports: geology, tennis",
    "DISEASE": "Illnesses, injuries and symptoms: measles, a fever",
    "EVENT": "Things that happen or are done: the election, a storm",
    "FEELING": "Emotions and sensations: grief, delight",
    "FOOD": "What is eaten or drunk: soup, cider",
    "GROUP": "People or animals taken together: the crew, a herd, Norwegians",
    "LANGUAGE": "Units and features of language: a verb, a proverb",
    "LAW": "Statutes, rights and legal rules: the treaty, copyright",
    "LOC": "Places, natural or political: the valley, Lisbon",
    "MEASURE": "Numbers, quantities and durations: three, a mile, two weeks",
    "MEDIA": "Works, publications and messages: the novel, a broadcast",
    "MONEY": "Sums and currencies: forty pounds, the yen",
    "ORG": "Companies, institutions and parties: the council, UNESCO",
    "PART": "Parts of a body or of an object: her elbow, the handle",
    "PER": "People, by name or by role: Ada Lovelace, the baker",
    "PLANT": "Trees, flowers and other plants: an oak, ivy",
    "PROPERTY": "Qualities that things have: weight, colour",
    "PSYCH": "Thoughts and faculties of the mind: an idea, memory",
    "RELATION": "Ties between things or people: kinship, a contrast",
    "STRUCT": "Buildings and other constructions: the mill, a tunnel",
    "SUBSTANCE": "Chemicals and materials: copper, chlorine",
    "SUPER": "Beings of myth and religion: Odin, an angel",
}

# The papers spell some classes out, and so may a checkpoint.
_SHORT_NAMES = {
    "LOCATION": "LOC",
    "ORGANIZATION": "ORG",
    "PERSON": "PER",
    "PSYCHOLOGY": "PSYCH",
    "STRUCTURE": "STRUCT",
    "SUPERNATURAL": "SUPER",
}


def meaning(name: str) -> str:
    """What a class covers, or nothing for a class of another inventory."""
    return CNER_CLASSES.get(name, "")


def standard_names(classes: Collection[str]) -> dict[str, str]:
    """Map a model's classes to the names used here, if they are the 29. Any other inventory keeps its own names."""
    short = {name: _SHORT_NAMES.get(name.upper(), name.upper()) for name in classes}
    return short if set(short.values()) == set(CNER_CLASSES) else {name: name for name in classes}
