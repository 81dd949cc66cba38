import json
import re
import subprocess
import sys

import pytest

from cnercoref_core.formats import read_corpus
from cnercoref_core.resources import ASSETS

SAVING_AT_ONCE = (
    "from cnercoref_core.tagging import cached; cached.SECONDS_BETWEEN_SAVES = 0\n"
    "from cnercoref_core.cli.main import main; main()"
)


@pytest.mark.slow
def test_a_killed_command_goes_on_where_it_stopped(cli, tmp_path):
    texts = [doc.sentences() for path in sorted((ASSETS / "sample").glob("*.txt")) for doc in read_corpus(path)]
    corpus = tmp_path / "corpus.jsonl"
    records = ({"doc_key": f"d{index}", "sentences": text, "clusters": []} for index, text in enumerate(texts))
    corpus.write_text("\n".join(map(json.dumps, records)))
    arguments = ["tag", str(corpus), "--tagger", "builtin"]
    with subprocess.Popen(
        [sys.executable, "-c", SAVING_AT_ONCE, *arguments], stderr=subprocess.PIPE, text=True
    ) as first:
        reached = next(line for line in first.stderr if re.search(r": [1-9]", line))
        first.kill()

    resumed = cli(*arguments)
    done_before, done_at_start = (
        int(re.search(r": ([\d,]+) of", text)[1].replace(",", "")) for text in (reached, resumed.stderr)
    )
    assert done_at_start >= done_before > 0
    assert resumed.stdout == cli(*arguments, "--workspace", tmp_path / "fresh").stdout
