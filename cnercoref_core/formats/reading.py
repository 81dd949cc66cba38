"""Read one side, gold or predicted, from a path, from uploads or from memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.formats import booknlp
from cnercoref_core.formats.collector import Collector, Role
from cnercoref_core.formats.conll2012 import read_conll2012
from cnercoref_core.formats.conllu import read_conllu
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.detection import detect_layout, first_row
from cnercoref_core.formats.docbin import looks_like_docbin, read_docbin
from cnercoref_core.formats.inline import read_inline
from cnercoref_core.formats.json_fields import GOLD_FIELDS, PREDICTED_FIELDS
from cnercoref_core.formats.json_files import json_records, read_json, read_values
from cnercoref_core.formats.keys import file_stem
from cnercoref_core.formats.layouts import LAYOUTS
from cnercoref_core.formats.plain_text import read_text
from cnercoref_core.formats.sources import File, Unpacker, list_folder
from cnercoref_core.formats.splits import Split, SplitSource
from cnercoref_core.formats.tally import quoted

_TEXT_READERS = {"conll2012": read_conll2012, "conllu": read_conllu, "inline": read_inline}
_DATA_ENDINGS = ("conll", ".conllu", ".json", ".jsonl", ".jsonlines", ".ndjson", ".key", ".response", ".spacy")
_PARTNERS = {".entities": ".tokens", ".tokens": ".entities"}
_PROSE_NAMES = ("readme", "license", "licence")


def read_corpus(
    path: str | PathLike[str], *, role: Role = "gold", layout: str | None = None, split: SplitSource | None = None
) -> Corpus:
    """Read a file, an archive or a folder. `layout` is what `--format` takes; `split` is a file of ids, or the ids."""
    path = Path(path)
    collector = Collector(str(path), role, layout)
    listed = None if split is None else Split(split, role)
    if listed:
        collector.keeps = listed.keeps
    _collect(_files(path, listed), collector)
    if listed and role == "predicted" and not collector.documents and (path.is_file() or path.is_dir()):
        return read_corpus(path, role=role, layout=layout)  # Its ids are not the gold's, but its texts may be.
    return listed.report(collector.corpus()) if listed else collector.corpus()


def read_files(files: Sequence[tuple[str, bytes]], *, role: Role = "gold", layout: str | None = None) -> Corpus:
    """Read uploads, each a name and its bytes."""
    names = [name for name, _ in files] or ["the upload"]
    collector = Collector(names[0] + (f" and {len(names) - 1} more" if names[1:] else ""), role, layout)
    unpacker = Unpacker()
    unpacked = (unpacker.from_bytes(File(name, data, len(files) > 1)) for name, data in files)
    _collect(chain.from_iterable(unpacked), collector)
    return collector.corpus()


def read_records(
    records: Iterable[Mapping[str, Any] | Document], *, role: Role = "gold", layout: str | None = None
) -> Corpus:
    """Read documents held in memory: `Document`s, or dictionaries in any of the JSON layouts."""
    source = "the gold" if role == "gold" else "the prediction"
    collector = Collector(source, role, layout)
    if isinstance(records, Mapping | Document):
        records = [records]
    values = ((f"{source}, record {number}", record) for number, record in enumerate(records, 1))
    collector.add_file(source, read_values(values, collector))
    return collector.corpus()


def holds_both(path: str | PathLike[str]) -> bool:
    """Whether the records hold gold and predicted clusters side by side, as SpanBERT's output does."""
    for file in _files(Path(path), None):
        text = Text(file.name, file.data)
        if text.is_binary or _is_companion(file) or not (layout := detect_layout(text.head())):
            continue
        _, record = next(json_records(text), ("", None)) if layout == "json" else ("", None)
        names = record.keys() if isinstance(record, dict) else set()
        return sum(not names.isdisjoint(group) for group in (GOLD_FIELDS, ["clusters"], PREDICTED_FIELDS)) > 1
    return False


def _files(path: Path, split: Split | None) -> Iterator[File]:
    is_folder = path.is_dir()
    paths: Sequence[Path] = list_folder(path) if is_folder else [path]
    if is_folder and split:
        paths = split.narrow(paths)
    if not is_folder and path.suffix in _PARTNERS and (partner := path.with_suffix(_PARTNERS[path.suffix])).is_file():
        paths = [path, partner]
    unpacker = Unpacker()
    return chain.from_iterable(unpacker.from_path(each, is_folder) for each in paths)


def _collect(files: Iterable[File], collector: Collector) -> None:
    tables: dict[str, dict[str, Text]] = defaultdict(dict)
    read_any = False
    for file in files:
        if _is_companion(file):
            continue
        if collector.layout == "docbin" or looks_like_docbin(file.data):
            collector.found("docbin")
            collector.add_file(file.name, read_docbin(file, collector))
            read_any = True
            continue
        text = Text(file.name, file.data)
        if not (layout := _layout(text, file.among_others, collector)):
            collector.tally.add("files skipped because they are in no known layout", file.name)
            continue
        read_any = True
        if text.encoding != "UTF-8":
            collector.note(f"decoded as {text.encoding}")
        if layout == "booknlp":
            pair = tables[file.name.rpartition("/")[0] + "/" + file_stem(file.name)]
            pair[booknlp.table_kind(first_row(text.head()))] = text
        else:
            _collect_text(text, layout, collector)
    for pair in tables.values():
        _collect_booknlp(pair, collector)
    if not read_any:
        raise InputError(f"{collector.source}: holds no file in a known layout ({', '.join(LAYOUTS)}).")


def _collect_text(text: Text, layout: str, collector: Collector) -> None:
    if layout == "text":
        collector.found(layout)
        collector.add_file(text.name, [(text.name, read_text(text.whole(), file_stem(text.name)))])
        return
    if layout in _TEXT_READERS:
        collector.found(layout)
    try:
        collector.add_file(text.name, _TEXT_READERS.get(layout, read_json)(text, collector))
    except InputError as error:
        if (detected := detect_layout(text.head())) in ("", layout if layout in _TEXT_READERS else "json"):
            raise
        raise InputError(f"{error} The file looks like {detected}, not {layout}: try without --format.") from None


def _is_companion(file: File) -> bool:
    is_prose = file_stem(file.name).lower() in _PROSE_NAMES
    return file.among_others and (is_prose or file.name.endswith(booknlp.OTHER_OUTPUTS))


def _layout(text: Text, among_others: bool, collector: Collector) -> str:
    """The layout to read a file in, or "" to skip it: in a folder, a file that neither looks nor is named like data."""
    head = text.head()
    detected = "" if text.is_binary else detect_layout(head)
    is_stray = among_others and not text.name.lower().removesuffix(".gz").endswith(_DATA_ENDINGS)
    is_txt = text.name.lower().removesuffix(".gz").endswith(".txt")
    looks_like_data = detected and (detected != "inline" or is_txt or head.startswith("#"))
    if is_stray and not looks_like_data and not (is_txt and collector.layout in ("text", "inline")):
        return ""
    if text.is_binary:
        raise InputError(f"{text.name}: holds NUL bytes, so it is binary or damaged. Save it as JSON Lines or CoNLL.")
    if not head:
        raise InputError(f"{text.name}: the file is empty. Check that the program that wrote it ran to its end.")
    if not (layout := collector.layout or detected):
        raise InputError(
            f"{text.name}, line 1: no known layout starts with {quoted(first_row(head) or head)}. "
            f"Name the layout with --format ({', '.join(LAYOUTS)}), or save the clusters as JSON Lines or CoNLL."
        )
    if layout == "inline" and detected not in ("", "inline"):  # Almost any text would pass for inline.
        raise InputError(f"{text.name}: looks like {detected}, not inline. Leave --format out.")
    return layout


def _collect_booknlp(pair: dict[str, Text], collector: Collector) -> None:
    if pair.keys() != {"entities", "tokens"}:
        raise InputError(
            f"{next(iter(pair.values())).name}: BookNLP's output is read from NAME.entities and NAME.tokens together, "
            "each with its header row. Put both in one folder, or upload both."
        )
    collector.found("booknlp")
    collector.add_file(pair["entities"].name, booknlp.read_booknlp(pair["entities"], pair["tokens"], collector))
