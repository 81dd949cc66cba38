"""Noun phrases and pronouns from a constituent tree."""

from cnercoref_core.documents import Span
from cnercoref_core.resolvers.splice.singletons.brackets import Node
from cnercoref_core.resolvers.splice.singletons.phrases import (
    Features,
    Phrase,
    Sentence,
    flags,
    name_modifiers,
    with_overlaps,
    word_features,
)

_CANDIDATES = frozenset({"NP", "NML", "NX", "PRP", "PRP$"})


def constituent_phrases(tree: Node, *, with_roles: bool = True) -> Sentence:
    leaves = tree.leaves()
    words, tags = [leaf.word for leaf in leaves], [leaf.label for leaf in leaves]
    phrases: dict[Span, Phrase] = {}
    non_np: list[Span] = []
    for node in tree.walk():
        span = node.first, node.last
        if node.category in _CANDIDATES:
            # Of nodes with one span, the highest shows where the phrase stands.
            if span not in phrases:
                phrases[span] = Phrase(span, word_features(span, words, tags) | _place(node, words, with_roles))
            flat = [child.first for child in node.children if child.word]
            non_np += name_modifiers(flat, tags)
            non_np += _bare_conjuncts(node)
    return Sentence(with_overlaps(list(phrases.values())), [span for span in non_np if span not in phrases])


def _place(node: Node, words: list[str], with_roles: bool) -> Features:
    features = flags(f"self={node.category}", *(f"child={child.category}" for child in node.children))
    features["children"] = len(node.children)
    features["shape=" + " ".join(child.category for child in node.children[:4])] = 1
    current = node
    for level in ("self", "parent", "grandparent"):
        if with_roles:
            features |= flags(*(f"{level}.role={role}" for role in current.roles))
        if current.parent is None:
            break
        siblings = current.parent.children
        index = siblings.index(current)
        features |= flags(f"{level}.under={current.parent.category}", f"{level}.place={min(index, 3)}")
        for name, offset in (("before", -1), ("after", 1), ("after2", 2)):
            if 0 <= index + offset < len(siblings):
                sibling = siblings[index + offset]
                features[f"{level}.{name}={sibling.category}"] = 1
                if level == "self":
                    features[f"{name}.starts={words[sibling.first].lower()}"] = 1
        features |= flags(*(f"{level}.beside={other.category}" for other in siblings if other is not current))
        current = current.parent
    return features


def _bare_conjuncts(node: Node) -> list[Span]:
    """The nouns of "cats and dogs", which the treebank leaves flat."""
    categories = [child.category for child in node.children]
    if "CC" in categories and all(tag in ("CC", ",") or tag.startswith("NN") for tag in categories):
        edges = [-1, *(index for index, tag in enumerate(categories) if tag in ("CC", ",")), len(categories)]
        runs = [node.children[edges[i] + 1 : edges[i + 1]] for i in range(len(edges) - 1)]
        return [(run[0].first, run[-1].last) for run in runs if run]
    return []
