"""One colour a class, everywhere.

No 29 colours can all be told apart, so related classes are shades of one hue of the Okabe-Ito palette, which
colour-blind readers can tell apart. A class's name always stands beside its colour.
"""

from zlib import crc32

from cnercoref_core.labeling.clusters import UNASSIGNED

BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, OLIVE = (
    "#1F7FC0",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#56B4E9",
    "#CC79A7",
    "#B8AC28",
)
GREY = "#9AA0A8"
PALE_GREY = "rgba(140, 146, 156, 0.55)"  # What a class's colour is set against.
INK = "#6F7782"  # For lines and marks that must show on a light and on a dark page.
WHISKER = "#2B323D"  # The dashboard's style sheet draws this in the theme's text colour.
GRID = "rgba(128, 136, 148, 0.2)"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, OLIVE)
"""For things that are not classes, such as systems and datasets."""

_FAMILIES = {
    BLUE: ("PER", "GROUP", "ORG", "SUPER"),
    GREEN: ("LOC", "STRUCT", "CELESTIAL"),
    ORANGE: ("ARTIFACT", "SUBSTANCE", "FOOD", "PART"),
    OLIVE: ("ANIMAL", "PLANT", "BIOLOGY", "DISEASE"),
    SKY: ("DATETIME", "MEASURE", "MONEY", "ASSET"),
    VERMILION: ("EVENT", "PSYCH", "PROPERTY", "FEELING", "RELATION"),
    PURPLE: ("MEDIA", "DISCIPLINE", "LANGUAGE", "LAW", "CULTURE"),
}
_SHADES = (0.0, 0.32, -0.22, 0.16, -0.11)  # Towards white, or below zero towards black.

# What LitBank, GUM and spaCy call the nearest class.
_KIN = {"PERSON": "PER", "PLACE": "LOC", "GPE": "CELESTIAL", "FAC": "STRUCT", "ORGANIZATION": "ORG"}
_KIN |= {"OBJECT": "ARTIFACT", "VEH": "ARTIFACT", "TIME": "DATETIME", "DATE": "MEASURE", "ABSTRACT": "MEDIA"}


def _channels(color: str) -> list[int]:
    return list(bytes.fromhex(color.removeprefix("#")))


def _shade(color: str, amount: float) -> str:
    target = 255 if amount > 0 else 0
    return "#" + bytes(round(value + (target - value) * abs(amount)) for value in _channels(color)).hex().upper()


_CLASS_COLORS = {
    name: _shade(hue, amount) for hue, names in _FAMILIES.items() for name, amount in zip(names, _SHADES, strict=False)
}


def class_color(name: str) -> str:
    """A class of another inventory gets a colour by its name, so that it too is the same in every view."""
    if name == UNASSIGNED:
        return GREY
    known = _CLASS_COLORS.get(_KIN.get(name.upper(), name.upper()))
    return known or list(_CLASS_COLORS.values())[crc32(ascii(name).encode()) % len(_CLASS_COLORS)]


def series_color(position: int) -> str:
    return SERIES[position % len(SERIES)]


def translucent(color: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {:.3g})".format(*_channels(color), opacity)
