"""What fuzzing has found, and a short seeded run of its checks that needs no fuzzer."""

import random

import pytest

from tests.formats import fuzz

FINDINGS = {
    "a NUL in a word made the converted file binary": rb'{"text": "a\u0000", "clusters": [[[0, 2]]]}',
    "a byte-order mark as a word vanished from inline text": rb'{"text": "\ufeff", "clusters": []}',
    "a byte-order mark as the id shifted the CoNLL columns": rb'{"id": "\ufeff", "tokens": ["a"], "clusters": []}',
}


@pytest.mark.parametrize("finding", FINDINGS)
def test_findings(finding):
    fuzz.exercise(b"\0" + FINDINGS[finding])


def test_odd_values_give_a_corpus_or_a_message():
    generator = random.Random(0)
    for seed in fuzz.seeds()[::2]:
        fuzz.exercise(seed)
        for _ in range(25):
            fuzz.exercise(seed[:1] + fuzz.swap_a_value(seed[1:], generator))
