"""Noun phrases and pronouns from a Universal Dependencies tree."""

from collections.abc import Iterator, Sequence

from cnercoref_core.documents import Document, Span, Syntax
from cnercoref_core.resolvers.splice.singletons.phrases import (
    Phrase,
    Sentence,
    flags,
    name_modifiers,
    with_overlaps,
    word_features,
)

_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM"})
_ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "appos"})
_WORD_PARTS = frozenset({"fixed", "goeswith", "det"})
# A predicate noun heads its whole clause, and a preposition hangs under its noun. Neither is part of the phrase.
_OUTSIDE = frozenset(
    {"nsubj", "csubj", "cop", "aux", "mark", "advcl", "expl", "parataxis", "discourse", "vocative", "cc", "punct"}
    | {"dislocated", "reparandum", "orphan", "list"}
)
_PAIRS = {")": "(", "]": "[", "”": "“", '"': '"', "’": "‘", "'": "'"}


class _Tree:
    def __init__(self, document: Document, syntax: Syntax, start: int, end: int) -> None:
        self.words = document.words[start:end]
        self.upos, self.relations = syntax.upos[start:end], syntax.relations[start:end]
        self.tags = [
            tag if tag not in ("", "_") else {"NOUN": "NN", "PROPN": "NNP"}.get(upos, upos)
            for tag, upos in zip(syntax.xpos[start:end], self.upos, strict=True)
        ]
        self.parents = [parent - start if start <= parent < end else -1 for parent in syntax.parents[start:end]]
        self.children: list[list[int]] = [[] for _ in self.words]
        for word, parent in enumerate(self.parents):
            if parent >= 0:
                self.children[parent].append(word)

    def relation(self, word: int) -> str:
        return self.relations[word].partition(":")[0]

    def span(self, head: int, dependents: Sequence[int]) -> Span:
        """The extent of a head with some of its subtrees, less loose punctuation at the ends."""
        members, waiting = {head}, list(dependents)
        while waiting:
            if (word := waiting.pop()) not in members:
                members.add(word)
                waiting += self.children[word]
        solid = [word for word in members if self.upos[word] != "PUNCT"] or [head]
        first, last = min(solid), max(solid)
        while last + 1 < len(self.words) and self._is_open(first, last, self.words[last + 1]):
            last += 1
        return first, last

    def _is_open(self, first: int, last: int, closer: str) -> bool:
        inside, opener = self.words[first : last + 1], _PAIRS.get(closer)
        return inside.count(closer) % 2 == 1 if opener == closer else inside.count(opener) > inside.count(closer)


def dependency_phrases(document: Document, syntax: Syntax, start: int, end: int) -> Sentence:
    tree = _Tree(document, syntax, start, end)
    phrases: dict[Span, Phrase] = {}
    non_np: list[Span] = []
    for head in range(end - start):
        relation = tree.relation(head)
        if relation in _WORD_PARTS or not (tree.upos[head] in _NOMINAL or relation in _ARGUMENTS):
            continue
        for reading, span in _readings(tree, head):
            if span not in phrases:
                features = word_features(span, tree.words, tree.tags) | flags(f"reading={reading}", *_place(tree, head))
                phrases[span] = Phrase(span, features)
        compounds = [child for child in tree.children[head] if tree.relation(child) == "compound"]
        if compounds:
            non_np += name_modifiers(range(tree.span(head, compounds)[0], head + 1), tree.tags)
    return Sentence(with_overlaps(list(phrases.values())), [span for span in non_np if span not in phrases])


def _readings(tree: _Tree, head: int) -> Iterator[tuple[str, Span]]:
    """A head's phrase alone, with its conjuncts, with its apposition, and without what follows it."""
    clause_end = max(
        (child for child in tree.children[head] if tree.relation(child) in ("cop", "case") and child < head), default=-1
    )
    inside = [child for child in tree.children[head] if child > clause_end and tree.relation(child) not in _OUTSIDE]
    core = [child for child in inside if tree.relation(child) not in ("conj", "appos")]
    yield "core", tree.span(head, core)
    for relation in ("conj", "appos"):
        if extra := [child for child in inside if tree.relation(child) == relation]:
            yield relation, tree.span(head, core + extra)
    yield "no adverbial", tree.span(head, [child for child in core if tree.relation(child) not in ("advmod", "obl")])
    yield "base", tree.span(head, [child for child in core if child < head or tree.relation(child) == "flat"])


def _place(tree: _Tree, head: int) -> Iterator[str]:
    yield from (f"tag={tree.tags[head]}", f"upos={tree.upos[head]}", f"head={tree.words[head].lower()}")
    word = head
    for level in ("self", "parent"):
        yield f"{level}.relation={tree.relations[word]}"
        for child in tree.children[word]:
            yield f"{level}.{'left' if child < word else 'right'}={tree.relations[child]}"
            if tree.relation(child) in ("case", "det"):
                yield f"{level}.marker={tree.words[child].lower()}"
        if (word := tree.parents[word]) < 0:
            break
        yield f"{level}.under={tree.tags[word]}"
        if level == "self":
            yield f"governor={tree.words[word].lower()}"
