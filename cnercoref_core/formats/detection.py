"""Tell a text file's layout from its content. The name of the file plays no part."""

import re

from cnercoref_core.formats import booknlp, conll2012, conllu

_JSON = re.compile(r"\{\s*(?:[\"'}]|$)|\[\s*(?:\{\s*[\"'}]|\]\s*$|$)|\[[\s\[]*\d+\s*,\s*\d+\s*\]")
_INLINE_HEADER = re.compile(r"#\s*doc\s*:", re.IGNORECASE)
_INLINE_MENTION = re.compile(r"[^\s\\\[]\]:?\w")
_CONLLU_HEADER = re.compile(r"#\s*(?:newdoc\b|global\.Entity\s*=|sent_id\s*=)")
_ROWS_TO_SEE = 20


def detect_layout(head: str) -> str:
    """A layout's name; "json" for all of the JSON layouts; or "" if the text is none of them."""
    lines = [line for raw in head.split("\n") if (line := raw.strip())]
    comments = [line for line in lines if line.startswith("#")]
    rows = [line for line in lines if not line.startswith(("#", "//"))][:_ROWS_TO_SEE]
    has_inline_header = any(map(_INLINE_HEADER.match, comments))
    if rows and _JSON.match("\n".join(rows)) and not (has_inline_header and rows[0][:2] != '{"'):
        return "json"
    if rows and booknlp.table_kind(rows[0]):
        return "booknlp"
    if any(conll2012.BOUNDARY.match("\n" + line) for line in comments):
        return "conll2012"
    if any(map(_CONLLU_HEADER.match, comments)):
        return "conllu"
    if has_inline_header:
        return "inline"
    if rows and conllu.looks_like_row(rows[0]) and not conll2012.looks_like_rows(rows[:1]):
        return "conllu"
    if rows and conll2012.looks_like_rows(rows):
        return "conll2012"
    if rows and conllu.looks_like_row(rows[0]):
        return "conllu"
    return "inline" if "[" in head and _INLINE_MENTION.search(head) else ""


def first_row(head: str) -> str:
    return next((line for line in head.split("\n") if line.strip() and not line.startswith("#")), "")
