from pathlib import Path

import pytest

from cnercoref_core.formats import read_corpus

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="session")
def stories_file():
    return FIXTURES / "stories.txt"


@pytest.fixture(scope="session")
def stories(stories_file):
    return read_corpus(stories_file)


@pytest.fixture(scope="session")
def checkpoint():
    """Format 1, with tiny layers, trained until it knew `stories.txt` by heart. Later versions must still open it."""
    return FIXTURES / "checkpoint-v1"


@pytest.fixture(scope="session")
def resolver(checkpoint):
    from cnercoref_core.resolvers.loading import load_resolver

    return load_resolver(checkpoint)
