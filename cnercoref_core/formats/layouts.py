"""The names that `--format` takes."""

from cnercoref_core.errors import InputError

RECORD_LAYOUTS = (
    *("jsonlines", "maverick", "e2e", "fastcoref", "wl-coref"),
    *("preco", "coref-data", "ontonotes", "allennlp", "corenlp"),
)
OFFSET_LAYOUTS = (*RECORD_LAYOUTS, "s2e", "booknlp")
"""Layouts in which a mention is a pair of numbers, whose end can be misunderstood."""

LAYOUTS = ("conll2012", "conllu", "inline", *OFFSET_LAYOUTS, "docbin", "text")
EXCLUSIVE_LAYOUTS = ("fastcoref", "wl-coref", "preco", "corenlp")
ENDS = ("inclusive", "exclusive")

_ALIASES = {
    **dict.fromkeys(("conll", "conll-2012"), "conll2012"),
    **dict.fromkeys(("conll-u", "corefud"), "conllu"),
    **dict.fromkeys(("jsonl", "bookcoref"), "jsonlines"),
    **dict.fromkeys(("e2e-coref", "spanbert", "fast-coref"), "e2e"),
    "lingmess": "fastcoref",
    "caw-coref": "wl-coref",
    "spacy": "docbin",
    "auto": "",
}


def parse_format(value: str | None) -> tuple[str, str]:
    """Split `LAYOUT`, `LAYOUT:ENDS` or `ENDS` into a layout and its ends. What is not stated is empty."""
    layout, _, ends = (value or "").strip().lower().partition(":")
    if layout in ENDS and not ends:
        layout, ends = "", layout
    layout = _ALIASES.get(layout, layout)
    if layout not in ("", *LAYOUTS) or ends not in ("", *ENDS):
        raise InputError(
            f"unknown format {value!r}. Choose from {', '.join(LAYOUTS)}; "
            "add :inclusive or :exclusive to state how mentions end."
        )
    if ends and layout not in ("", *OFFSET_LAYOUTS):
        raise InputError(f"format {value!r}: {layout} holds no offsets that could be {ends}. Use --format {layout}.")
    return layout, ends


def restating_ends(layout: str, ends: str, role: str = "predicted") -> str:
    """The remedy for a file whose ends seem to be `ends`."""
    option = f"--format {layout}:{ends}"
    if role == "gold":
        return f"If its ends are {ends}, rewrite it with `cnercoref convert {option}`."
    return f"If its ends are {ends}, pass {option}."
