"""A tagger without a model, so that a process is ready in a moment. Its revision is the class that it gives.

Run as a script, this is `cnercoref` with `--tagger capitals`, for each line of JSON arguments on standard input.
"""

import json
import sys

from cnercoref_core.cli.main import main
from cnercoref_core.tagging import registry


class Capitals:
    name = "capitals"

    def __init__(self, label="NAME"):
        self.identity, self.classes, self.tagged = f"capitals@{label}", (label,), []

    def tag(self, documents):
        self.tagged += [document.key for document in documents]
        return [
            tuple((at, at, self.classes[0]) for at, word in enumerate(document.words) if word.istitle())
            for document in documents
        ]

    def resolve(self, name):
        return registry.TaggerChoice(self, self.name, "")


if __name__ == "__main__":
    import duckdb  # noqa: F401  (Imported now, so that kills fall in the work.)

    from cnercoref_core.tagging import cached
    from cnercoref_core.workspace import adding  # noqa: F401

    registry._from_elsewhere = Capitals().resolve
    cached.SECONDS_BETWEEN_SAVES = 0.002
    commands = [json.loads(line) for line in sys.stdin]
    print("ready", flush=True)
    for number, arguments in enumerate(commands):
        sys.argv = ["cnercoref", *arguments]
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        print(f"finished {number}", flush=True)
