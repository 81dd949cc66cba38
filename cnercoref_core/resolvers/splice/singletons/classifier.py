"""The XGBoost model that tells mentions from other noun phrases. There is one for each kind of tree."""

import gzip
import json
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from cnercoref_core.resolvers.splice.singletons.phrases import Features
from cnercoref_core.resources import ASSETS

FOLDER = ASSETS / "singletons"
_LEAST_FEATURE_COUNT = 8
_PARAMETERS = {"booster": "gbtree", "eta": 0.1, "objective": "binary:logistic", "max_depth": 7, "seed": 0}


class MentionClassifier:
    def __init__(self, booster: Any, feature_names: Sequence[str]) -> None:
        self._booster = booster
        self._columns = {name: column for column, name in enumerate(feature_names)}

    @classmethod
    def train(
        cls, rows: Sequence[Features], labels: Sequence[bool], dev_rows: Sequence[Features], dev_labels: Sequence[bool]
    ) -> "MentionClassifier":
        """The dev phrases decide when to stop."""
        import xgboost

        counts = Counter(name for row in rows for name in row)
        model = cls(None, sorted(name for name, count in counts.items() if count >= _LEAST_FEATURE_COUNT))
        dev = [(model._matrix(dev_rows, dev_labels), "dev")]
        booster = xgboost.train(
            _PARAMETERS, model._matrix(rows, labels), 400, evals=dev, early_stopping_rounds=20, verbose_eval=False
        )
        model._booster = booster[: booster.best_iteration + 1]
        return model

    def are_mentions(self, rows: Sequence[Features]) -> list[bool]:
        return (self._booster.predict(self._matrix(rows)) >= 0.5).tolist() if rows else []

    def save(self, path: Path) -> None:
        content = {"features": list(self._columns), "booster": self._booster.save_raw("json").decode()}
        path.write_bytes(gzip.compress(json.dumps(content).encode(), mtime=0))

    def _matrix(self, rows: Sequence[Features], labels: Sequence[bool] | None = None) -> Any:
        import xgboost
        from scipy.sparse import csr_matrix

        values, columns, ends = [], [], [0]
        for row in rows:
            for name, value in row.items():
                if name in self._columns:
                    columns.append(self._columns[name])
                    values.append(float(value))
            ends.append(len(columns))
        matrix = csr_matrix((values, columns, ends), shape=(len(rows), len(self._columns)))
        matrix.sort_indices()
        return xgboost.DMatrix(matrix, label=labels)


def model_path(kind: str, folder: Path = FOLDER) -> Path:
    return folder / f"{kind}.json.gz"


@cache
def shipped_classifier(kind: str) -> MentionClassifier:
    import xgboost

    content = json.loads(gzip.decompress(model_path(kind).read_bytes()))
    return MentionClassifier(xgboost.Booster(model_file=bytearray(content["booster"].encode())), content["features"])
