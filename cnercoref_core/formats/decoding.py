"""From bytes to lines, a block at a time, so that a large file is never held as one string."""

import codecs
from collections.abc import Iterator
from itertools import chain

from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits

_BLOCK = 1 << 16  # Small enough to stay in the processor's cache.
_HEAD = 1 << 16


class Text:
    """A text file in any usual encoding, with any line ends."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.encoding = _encoding(data)
        if self.encoding != "UTF-8":
            data = data.decode(self.encoding, errors="replace").encode()
        if b"\r" in data:
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self._data = data.removesuffix(b"\x1a")

    @property
    def is_binary(self) -> bool:
        return b"\0" in self._data

    def head(self) -> str:
        """Enough of the start to tell the layout."""
        return _without_marks(self._data[: 16 * _HEAD].lstrip()[:_HEAD].decode(errors="ignore")).strip()

    def blocks(self) -> Iterator[str]:
        """Runs of whole lines, without the newline between two runs."""
        data, start = self._data, 0
        while start <= len(data):
            end = data.find(b"\n", start + _BLOCK)
            end = len(data) if end < 0 else end
            if end - start > limits.MAX_LINE_BYTES + _BLOCK:
                raise self._too_long()
            yield _without_marks(data[start:end].decode())
            start = end + 1

    def lines(self) -> Iterator[str]:
        # Not splitlines(), which also breaks at characters that can be words.
        return chain.from_iterable(block.split("\n") for block in self.blocks())

    def whole(self) -> str:
        if len(self._data) > limits.MAX_LINE_BYTES:
            raise self._too_long()
        return "\n".join(self.blocks())

    def _too_long(self) -> InputError:
        limit = f"{limits.MAX_LINE_BYTES // limits.MIB} MiB in one line or JSON value"
        return limits.exceeded(self.name, limit, "Write JSON Lines, one document a line.")


def _without_marks(text: str) -> str:
    """Files joined by `cat` have a byte-order mark at each seam."""
    return text.removeprefix("\ufeff").replace("\n\ufeff", "\n") if "\ufeff" in text else text


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "UTF-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    sample = data[:200]
    for encoding, high_bytes, low_bytes in (("UTF-16-LE", 1, 0), ("UTF-16-BE", 0, 1)):
        if sample[high_bytes::2].count(0) > len(sample) / 4 > 4 * sample[low_bytes::2].count(0):
            return encoding
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _BLOCK):
            decoder.decode(data[start : start + _BLOCK], final=start + _BLOCK >= len(data))
    except UnicodeDecodeError:
        return "Windows-1252"
    return "UTF-8"
