"""New text on its way to the inline notation, with a record of where it came from."""

import re
from dataclasses import replace

from cnercoref_core.augmentation.annotation import NOT_STATED
from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.formats.inline import parse_inline
from cnercoref_core.formats.plain_text import read_text
from cnercoref_core.resolvers.base import Resolver, predict

_HEADER = re.compile(r"#\s*(doc|genre|title|written|labelled)\s*:(.*)")
_FENCED = re.compile(r"```[\w-]*\n(.*?)\n?```", re.DOTALL)
_MENTION_END = re.compile(r"\][\w:]")


def is_annotated(text: str) -> bool:
    """Prose has brackets too, but no id or class straight after them."""
    return len(_MENTION_END.findall(text)) > 1


def reply_as_file(reply: str, key: str, model: str) -> str:
    """A model's reply, out of any code fence and under a header that says who wrote it."""
    text = fenced[1] if (fenced := _FENCED.fullmatch(reply.strip())) else reply
    header = {"doc": key, "written": f"model-written by {model}"}
    if is_annotated(text):
        header["labelled"] = f"model-labelled by {model}"
    return "".join(f"# {name}: {' '.join(value.split())}\n" for name, value in header.items()) + text.strip() + "\n"


def pre_annotate(text: str, source: str, key: str, resolver: Resolver, written: str = "") -> Document:
    """Plain text with the resolver's clusters. A header from `reply_as_file` names it and says how it was written."""
    lines, header = text.strip().splitlines(), {}
    while lines and (found := _HEADER.fullmatch(lines[0].strip())):
        header[found[1]] = found[2].strip()
        del lines[0]
    body = "\n".join(lines)
    if is_annotated(body) and any(document.clusters for document in parse_inline(body, source)):
        raise InputError(f"{source}: it is annotated already. Check it with `cnercoref augment check`.")
    document = read_text(body, header.pop("doc", "") or key)
    if not document.words:
        raise InputError(f"{source}: it holds no text.")
    header |= {
        "written": written or header.get("written", NOT_STATED),
        "labelled": f"by the resolver {resolver.name}, uncorrected",
    }
    return replace(predict(resolver, document), genre=header.pop("genre", ""), metadata=header)
