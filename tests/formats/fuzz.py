"""Coverage-guided fuzzing of the readers, alignment and the writers. It needs `pip install atheris`.

python -m tests.formats.fuzz FOLDER -max_total_time=600 -timeout=10
"""

import random
import re
import sys
from contextlib import suppress
from pathlib import Path

JSON_VALUE = re.compile(rb'\[[^][{}]*\]|\{[^][{}]*\}|"[^"]*"|-?\d+')
ODD_VALUES = [b"null", b"true", b"-1", b"0", b"3", b"99", b"0.5", b"NaN", b"1e300", b"[]", b"{}", b"[[]]", b"[null]"]
ODD_VALUES += [b'""', b'" "', b'"\\n"', b'"\\ud800"', b'"\\u0000"', b'"\\ufeff"', b'"#"', b'"_"', b'"a b"', b'"(1)"']


def exercise(data):
    """The first byte picks the options, and a form feed parts two files. Any error but InputError is a fault."""
    from cnercoref_core.errors import InputError
    from cnercoref_core.formats import LAYOUTS, WRITABLE_LAYOUTS, align, read_files
    from cnercoref_core.formats.tally import Tally
    from cnercoref_core.formats.writing import format_corpus
    from tests.formats.samples import CONLL, read

    choice = data[0] if data else 0
    formats = [None] * 20 + ["inclusive", "exclusive", *(name for name in LAYOUTS if name not in ("docbin", "text"))]
    files = [(f"a.{number}", part) for number, part in enumerate(data[1:].split(b"\f", 1))]
    try:
        corpus = read_files(
            files, role="gold" if choice % 2 else "predicted", layout=formats[choice // 2 % len(formats)]
        )
    except InputError as error:
        str(error).encode()
        return
    "".join(corpus.notes + corpus.warnings).encode()
    for document in corpus:
        assert len(set(document.mentions)) == len(document.mentions)
        assert all(0 <= first <= last < (len(document.words) or last + 1) for first, last in document.mentions)
        assert len(document.speakers) in (0, len(document.words))
    assert [d.clusters for d in align(corpus, corpus)] == [d.clusters for d in corpus]
    with suppress(InputError):
        align(read(CONLL), corpus)
    for layout in WRITABLE_LAYOUTS:
        try:
            text = "".join(format_corpus(corpus, layout, Tally()))
        except InputError:
            continue
        for before, after in zip(corpus, read(text, layout=layout), strict=True):
            assert len(after.words) == len(before.words)
            assert set(after.mentions) <= set(before.mentions)


def seeds():
    from tests.formats import writers
    from tests.formats.samples import CONLL, CONLLU, SAMPLES, only

    corpus = [only(CONLL)]
    texts = [*SAMPLES.values(), "# begin document\n0\ta\t(person-1-A\n1\tb\tperson-1-A)\n# end document"]
    texts.append(CONLLU.replace("1-2", "0.1").replace("(e1-person-1)", "(e1[1/2])(e1[2/2])"))
    files = [writers.one_record_each(write)(corpus) for write in writers.RECORD_WRITERS]
    files += [writers.s2e(corpus), writers.booknlp(corpus)]
    extras = {"speakers": [["A"] * 7], "genre": "nw", "sentence_map": [0] * 14, "parse_tree": "(S (A a))"}
    files += [writers.one_record_each(lambda d, w=w: w(d) | extras)(corpus) for w in (writers.e2e, writers.spanbert)]
    contents = [text.encode() for text in texts] + [b"\f".join(data for _, data in each) for each in files]
    return [bytes([role]) + content for content in contents for role in (0, 1)]


def swap_a_value(data, generator):
    """Byte edits seldom leave JSON valid, so this puts an odd but well-formed value in the place of another."""
    if not (values := list(JSON_VALUE.finditer(data))):
        return data
    start, end = generator.choice(values).span()
    return data[:start] + generator.choice([*ODD_VALUES, generator.choice(values)[0]]) + data[end:]


def main():
    import atheris

    def mutate(data, max_size, seed):
        generator = random.Random(seed)
        is_swap = data[1:2] == b"{" and generator.random() < 0.6
        return swap_a_value(data, generator)[:max_size] if is_swap else atheris.Mutate(data, max_size)

    with atheris.instrument_imports(include=["cnercoref_core"]):
        import cnercoref_core.formats.plain_text
    cnercoref_core.formats.plain_text.read_text("Load spaCy now, or the wait passes for a hang.", "warm-up")

    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (folder / f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, exercise, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
