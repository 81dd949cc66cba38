"""How much is read before a refusal. Each limit lies well above a 12-million-word corpus or a million-word book."""

from cnercoref_core.errors import InputError

MIB = 1 << 20

MAX_BYTES = 2048 * MIB  # All files of one side together, after unpacking.
MAX_LINE_BYTES = 256 * MIB  # A line, or a JSON value that spans lines.
MAX_PACKING_RATIO = 500  # Corpora pack about 10 to 1; only padding comes near this.
RATIO_APPLIES_FROM = 64 * MIB
MAX_ARCHIVE_DEPTH = 3
MAX_FILES = 200_000
MAX_DOCUMENTS = 1_000_000
MAX_WORDS = 50_000_000
MAX_DOCUMENT_WORDS = 5_000_000
MAX_NESTING = 500


def exceeded(place: str, limit: str, remedy: str = "Split the input into smaller parts.") -> InputError:
    return InputError(f"{place}: over the limit of {limit}. {remedy}")


def too_large(place: str) -> InputError:
    return exceeded(place, f"{MAX_BYTES // MIB:,} MiB of input after unpacking")


def too_long(place: str) -> InputError:
    return exceeded(place, f"{MAX_DOCUMENT_WORDS:,} words in one document")


def too_deep(place: str) -> InputError:
    return exceeded(place, f"{MAX_NESTING} levels of nesting", "Look for brackets that are never closed.")
