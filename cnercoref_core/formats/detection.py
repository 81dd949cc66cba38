"""Tell a text file's layout from its content. The name of the file plays no part."""

import re

from cnercoref_core.formats import booknlp, conll2012, conll_columns, conllu

_JSON = re.compile(r"\{\s*(?:[\"'}]|$)|\[\s*(?:\{\s*[\"'}]|\]\s*$|$)|\[[\s\[]*\d+\s*,\s*\d+\s*\]")
_INLINE_HEADER = re.compile(r"#\s*doc\s*:", re.IGNORECASE)
_INLINE_MENTION = re.compile(r"[^\s\\\[]\]:?\w[\w-]*+(?![^\s\]:])")
_CONLLU_HEADER = re.compile(r"#\s*(?:newdoc\b|global\.Entity\s*=|sent_id\s*=)")
_LINE = re.compile(r"\S.*")
_ROWS_TO_SEE = 20


def detect_layout(head: str) -> str:
    """A layout's name; "json" for all of the JSON layouts; or "" if the text is none of them."""
    comments: list[str] = []
    rows: list[str] = []
    for match in _LINE.finditer(head):
        (comments if match[0].startswith(("#", "//", "```")) else rows).append(match[0].rstrip())
        if len(rows) == _ROWS_TO_SEE:
            break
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
    if rows and conll_columns.looks_like_rows(rows):
        return "conll2012"
    if rows and conllu.looks_like_row(rows[0]):
        return "conllu"
    return "inline" if "[" in head and _INLINE_MENTION.search(head) else ""


def first_row(head: str) -> str:
    return next((line for line in head.split("\n") if line.strip() and not line.startswith("#")), "")
