"""The public corpora, at the upstream commits that the shipped predictions were made on."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from cnercoref_core.documents import Corpus
from cnercoref_core.errors import InputError
from cnercoref_core.formats import read_files
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.resources import ASSETS

UPSTREAM = {
    "litbank": "https://raw.githubusercontent.com/dbamman/litbank/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
    "gum": "https://raw.githubusercontent.com/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316",
}
CHECKSUMS = ASSETS / "public"
_PARALLEL_DOWNLOADS = 6
_TIMEOUT_SECONDS = 30
_GUM_LICENCE = (
    "Annotations CC BY 4.0; texts under Creative Commons licences by genre, some non-commercial "
    "(LICENSE.txt in github.com/amir-zeldes/gum)."
)


class PublicCorpus(NamedTuple):
    name: str
    repository: str
    folder: str
    about: str


PUBLIC_CORPORA = (
    PublicCorpus(
        "litbank", "litbank", "coref/conll", "LitBank, test split of fold 0. CC BY 4.0 (github.com/dbamman/litbank)."
    ),
    PublicCorpus("gum", "gum", "dep", f"GUM 11.1 without reddit, test split. {_GUM_LICENCE}"),
    PublicCorpus(
        "ontogum", "gum", "coref/ontogum/conllu", f"OntoGUM: GUM's test split by OntoNotes' guidelines. {_GUM_LICENCE}"
    ),
)


def read_split(
    corpus: PublicCorpus, split: str, *, source: Path | None, downloads: Path, progress: Progress = no_progress
) -> Corpus:
    """`test` or `train`, from the repositories under `source`, or else downloaded. Every file is checked."""
    lines = (CHECKSUMS / f"{corpus.name}.{split}.sha256").read_text(encoding="utf-8").splitlines()
    listed = [(name, checksum) for checksum, name in map(str.split, lines)]
    folder = (source or downloads) / corpus.repository / corpus.folder
    if not source:
        _download(corpus, listed, folder, f"Downloading {corpus.name} ({split})", progress)
    return read_files([(name, _checked(corpus, folder / name, checksum)) for name, checksum in listed], role="gold")


def _checked(corpus: PublicCorpus, path: Path, checksum: str) -> bytes:
    repository, _, commit = (
        UPSTREAM[corpus.repository].removeprefix("https://raw.githubusercontent.com/").rpartition("/")
    )
    wanted = f"{corpus.repository}/ must be a copy of github.com/{repository} at commit {commit}."
    if not path.is_file():
        raise InputError(f"{path}: no such file. In the folder given to --from, {wanted}")
    content = path.read_bytes()
    # Git on Windows changes line ends as it checks out.
    if all(hashlib.sha256(form).hexdigest() != checksum for form in (content, content.replace(b"\r\n", b"\n"))):
        raise InputError(f"{path}: its checksum differs, so the shipped predictions may not fit it. {wanted}")
    return content


def _download(
    corpus: PublicCorpus, listed: Sequence[tuple[str, str]], folder: Path, task: str, progress: Progress
) -> None:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    folder.mkdir(parents=True, exist_ok=True)

    def fetch(entry: tuple[str, str]) -> None:
        name, checksum = entry
        url = f"{UPSTREAM[corpus.repository]}/{corpus.folder}/{name}"
        try:
            pooch.retrieve(url, checksum, name, folder, downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS))
        except ValueError as error:
            raise InputError(f"{url}: the download has another checksum than expected, and was discarded.") from error
        except OSError as error:
            raise InputError(
                f"{url}: cannot be downloaded ({error.strerror or type(error).__name__}). Try again, which keeps what "
                "has arrived, or give copies of the repositories with `cnercoref demo --public --from DIR`."
            ) from error

    pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
    try:
        for done, _ in enumerate(pool.map(fetch, listed), 1):
            progress(task, done, len(listed))
    finally:
        pool.shutdown(cancel_futures=True)
