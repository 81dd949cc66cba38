"""Files to documents and back, and predictions onto their gold."""

from cnercoref_core.formats.alignment import align
from cnercoref_core.formats.keys import canonical_key
from cnercoref_core.formats.layouts import LAYOUTS
from cnercoref_core.formats.reading import holds_both, read_corpus, read_files, read_records
from cnercoref_core.formats.writing import WRITABLE_LAYOUTS, write_corpus

__all__ = [
    "LAYOUTS",
    "WRITABLE_LAYOUTS",
    "align",
    "canonical_key",
    "holds_both",
    "read_corpus",
    "read_files",
    "read_records",
    "write_corpus",
]
