"""`cnercoref augment`: from a system's weak classes to training documents."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cnercoref_core.augmentation import DEFAULT_BUDGET, DEFAULT_TIMEOUT, DEFAULT_TOP, DEFAULT_WORDS
from cnercoref_core.cli import console, options
from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.views.text_table import percent, table

if TYPE_CHECKING:
    from cnercoref_core.api.augmentation import Needs
    from cnercoref_core.api.inputs import Options

app = typer.Typer()
steps = typer.Typer(no_args_is_help=True)
app.add_typer(steps, name="augment")

Gold = Annotated[Path | None, Argument(metavar="GOLD", help="The gold of a dev split: a file or a folder.")]
Predicted = Annotated[Path | None, Argument(metavar="PRED", help="The system's output on it.")]
System = Annotated[str | None, Option(metavar="NAME", help="In place of GOLD and PRED: a stored system.")]
Dataset = Annotated[str | None, Option(metavar="NAME", help="With --system: the dataset of its run.")]
Top = Annotated[int, Option(min=1, metavar="N", help="At most this many weak classes.")]
Annotations = Annotated[list[Path], Argument(metavar="FILE...", help="Files or folders in the inline notation.")]
TextOutput = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="A new file. Default: stdout.")]


@steps.callback()
def augment() -> None:
    """Make training data for a system's weak classes.

    Example: cnercoref augment prompt dev.conll predicted.jsonl
    """


@steps.command()
def prompt(
    gold: Gold = None,
    predicted: Predicted = None,
    system: System = None,
    dataset: Dataset = None,
    top: Top = DEFAULT_TOP,
    words: Annotated[int, Option(min=1, metavar="N", help="The length to ask for.")] = DEFAULT_WORDS,
    style: Annotated[str, Option(metavar="TEXT", help="The style to ask for, in your own words.")] = "",
    annotated: Annotated[bool, Option("--annotated", help="Ask for the annotation too.")] = False,
    tagger: options.Tagger = "auto",
    tags: options.Tags = None,
    labeling: options.Labeling = "paper",
    tau: options.Tau = 0.5,
    singletons: options.Singletons = "keep",
    match: options.Match = "exact",
    mode: options.Mode = None,
    common_docs: options.CommonDocs = False,
    split: options.Split = None,
    layout: options.Format = None,
    workspace: options.Workspace = None,
) -> None:
    """Print a prompt that asks for a text rich in the weak classes.

    For a stored run, it also weighs each class's support in the training data, and quotes a style excerpt.

    Example: cnercoref augment prompt dev.conll predicted.jsonl --style "a Victorian novel" > prompt.txt
    """
    from cnercoref_core.api.inputs import Options
    from cnercoref_core.augmentation.prompt import write_prompt
    from cnercoref_core.scoring import Settings

    settings = Settings(labeling, tau, singletons, match, mode, common_docs)
    needs = _needs(gold, predicted, system, dataset, top, Options(settings, tagger, tags, split, layout, workspace))
    print(write_prompt(needs.weak, words=words, style=style, excerpt=needs.excerpt, annotated=annotated), end="")


@steps.command()
def generate(
    prompt_file: Annotated[Path, Argument(metavar="PROMPT", help="A file with the prompt, or - for standard input.")],
    endpoint: Annotated[str, Option(metavar="URL", help="An OpenAI-compatible server. It gets the prompt.")],
    model: Annotated[str, Option(metavar="NAME", help="The model, as that server names it.")],
    output: TextOutput = None,
    timeout: Annotated[
        float, Option(min=0.01, max=86400, metavar="SECONDS", help="For each answer.")
    ] = DEFAULT_TIMEOUT,
) -> None:
    """Have a chat model write one document. A key is read from $CNERCOREF_API_KEY.

    Example: cnercoref augment generate prompt.txt --endpoint http://localhost:8000/v1 --model my-llm -o story.txt
    """
    from cnercoref_core.augmentation.chat import ChatEndpoint
    from cnercoref_core.augmentation.drafts import reply_as_file

    _check_new(output)
    reply = ChatEndpoint(endpoint, model, timeout, lambda line: console.note([line])).complete(_read(prompt_file))
    _write(reply_as_file(reply, output.stem if output else "generated", model), output)


@steps.command()
def annotate(
    text: Annotated[Path, Argument(metavar="TEXT", help="A plain text file, or - for standard input.")],
    model: Annotated[str, Option(metavar="NAME", help="A resolver, as for `predict`.")] = "baseline",
    written: Annotated[str, Option(metavar="TEXT", help="How the text was written, for the record.")] = "",
    output: TextOutput = None,
    tagger: options.Tagger = "auto",
    workspace: options.Workspace = None,
) -> None:
    """Draft a text's annotation for you to correct.

    A resolver's clusters and the tagger's classes are written in the inline notation.

    Example: cnercoref augment annotate story.txt --model my-model -o story.annotated.txt
    """
    from cnercoref_core.api.augmentation import add_classes
    from cnercoref_core.api.inputs import Options
    from cnercoref_core.augmentation.drafts import pre_annotate
    from cnercoref_core.formats.inline import format_inline
    from cnercoref_core.resolvers.loading import load_resolver

    _check_new(output)
    key = "pasted" if str(text) == "-" else text.stem
    draft = pre_annotate(_read(text), str(text), key, load_resolver(model), written)
    with console.progress_bar() as progress:
        [draft] = add_classes([draft], Options(tagger=tagger, workspace=workspace), progress, console.note)
    _write(format_inline(draft), output)


@steps.command()
def check(files: Annotations, tagger: options.Tagger = "auto", workspace: options.Workspace = None) -> None:
    """Validate annotated documents and count their classes.

    The counts are of mentions, as annotated and as restricted to LitBank's types.

    Example: cnercoref augment check story.annotated.txt
    """
    _print_counts(_prepared(files, tagger, workspace))


@steps.command()
def export(
    files: Annotations,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    tagger: options.Tagger = "auto",
    workspace: options.Workspace = None,
) -> None:
    """Write training files, unrestricted and restricted.

    The documents are checked first. Each version is written for `cnercoref train` and for Maverick.

    Example: cnercoref augment export story.annotated.txt -o added
    """
    from cnercoref_core.augmentation.export import training_files, write_files

    documents = _prepared(files, tagger, workspace)
    made = training_files(documents)
    write_files(made, output)
    _print_counts(documents)
    console.note(f"Wrote {output / name}" for name in made)


@steps.command()
def select(
    gold: Gold = None,
    predicted: Predicted = None,
    *,
    pool: Annotated[Path, Option(metavar="PATH", help="Annotated documents to choose from: a file or a folder.")],
    pool_split: Annotated[Path | None, Option(metavar="FILE", help="Of the pool, only the documents listed.")] = None,
    words: Annotated[
        int, Option(min=1, metavar="N", help="The budget: at most this many words in all.")
    ] = DEFAULT_BUDGET,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="A new .jsonl, .conll, .conllu or .txt file.")
    ] = None,
    system: System = None,
    dataset: Dataset = None,
    top: Top = DEFAULT_TOP,
    tagger: options.Tagger = "auto",
    tags: options.Tags = None,
    labeling: options.Labeling = "paper",
    tau: options.Tau = 0.5,
    singletons: options.Singletons = "keep",
    match: options.Match = "exact",
    mode: options.Mode = None,
    common_docs: options.CommonDocs = False,
    split: options.Split = None,
    layout: options.Format = None,
    workspace: options.Workspace = None,
) -> None:
    """Choose documents from a pool for the weak classes.

    It takes those that cover them best within a budget of words.

    Example: cnercoref augment select dev.conll predicted.jsonl --pool other-corpus --words 6000 -o added.jsonl
    """
    from cnercoref_core.api.augmentation import select_from
    from cnercoref_core.api.inputs import Options
    from cnercoref_core.formats import read_corpus, write_corpus
    from cnercoref_core.formats.writing import layout_for
    from cnercoref_core.scoring import Settings

    _check_new(output)
    written_as = layout_for(output, None) if output else None
    corpus = read_corpus(pool, split=pool_split)
    settings = Settings(labeling, tau, singletons, match, mode, common_docs)
    needs = _needs(gold, predicted, system, dataset, top, Options(settings, tagger, tags, split, layout, workspace))
    with console.progress_bar() as progress:
        chosen = select_from(corpus, needs, words, progress)
    console.warn(chosen.warnings)
    if output:
        console.warn(write_corpus(Corpus(tuple(chosen.documents)), output, written_as))
    print(table([[*map(str, row)] for row in chosen.table(needs.weak)]))


def _needs(
    gold: Path | None, predicted: Path | None, system: str | None, dataset: str | None, top: int, chosen: "Options"
) -> "Needs":
    from cnercoref_core.api.augmentation import needs_of_files, needs_of_run
    from cnercoref_core.api.inputs import Options
    from cnercoref_core.augmentation.weak import deciding_scores
    from cnercoref_core.scoring import Settings
    from cnercoref_core.workspace import Workspace

    with console.progress_bar() as progress:
        if gold and predicted and not system and not dataset:
            needs = needs_of_files(gold, predicted, chosen, top, progress, console.note)
        elif system and dataset and not gold:
            if chosen != Options(Settings(mode=chosen.settings.mode), workspace=chosen.workspace):
                raise InputError(
                    "A stored run keeps its dataset's settings. Of the scoring options, only --mode applies."
                )
            workspace = Workspace(Path(chosen.workspace) if chosen.workspace else None)
            run = workspace.run(system, dataset, chosen.settings.mode or "end-to-end")
            needs = needs_of_run(workspace, run, top, progress)
        else:
            raise InputError(
                "Give GOLD and PRED, or else --system and --dataset for a run that `cnercoref runs` lists."
            )
    console.warn(needs.scores.warnings)
    titles = ("Weak class", f"{deciding_scores(needs.scores)[0]} F1", "Gold", "In training", "Weight")
    rows = [
        (
            one.name,
            percent(one.f1),
            f"{one.gold:,}",
            "-" if one.training is None else f"{one.training:,}",
            f"{one.weight:.2f}",
        )
        for one in needs.weak
    ]
    console.note(filter(None, [table([titles, *rows]), needs.note, f"Signature: {needs.scores.signature}"]))
    return needs


def _prepared(files: list[Path], tagger: str, workspace: Path | None) -> list[Document]:
    from cnercoref_core.api.augmentation import prepare
    from cnercoref_core.api.inputs import Options
    from cnercoref_core.formats import read_corpus

    corpora = [read_corpus(path, layout="inline") for path in files]
    with console.progress_bar() as progress:
        documents, warnings = prepare(corpora, Options(tagger=tagger, workspace=workspace), progress, console.note)
    console.note(
        f"{one.key}: written: {one.metadata['written']}; labelled: {one.metadata['labelled']}" for one in documents
    )
    console.warn(warnings)
    return documents


def _print_counts(documents: list[Document]) -> None:
    from cnercoref_core.augmentation.annotation import class_counts

    rows = class_counts(documents)
    rows.append(("all", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    print(table([("Class", "Unrestricted", "Restricted"), *([*map(str, row)] for row in rows)]))


def _read(path: Path) -> str:
    from cnercoref_core.formats.decoding import Text

    text = Text(str(path), sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
    if text.is_binary or not text.head():
        raise InputError(f"{path}: it holds no plain text.")
    return text.whole()


def _check_new(output: Path | None) -> None:
    """Before any slow or paid work, and so that no corrected text is written over."""
    if output and (output.exists() or not output.parent.is_dir()):
        raise InputError(f"{output}: --output must name a new file in a folder that exists.")


def _write(text: str, output: Path | None) -> None:
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        print(text, end="")
