"""Bracketed constituent trees, as in the Penn Treebank."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(r"[()]|[^\s()]+")


class TreeError(ValueError):
    """The brackets make no tree."""


@dataclass(eq=False)
class Node:
    """A phrase, or with a `word` a tagged word. Offsets count the sentence's words, without traces."""

    label: str = ""
    first: int = 0
    last: int = -1
    word: str = ""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    @property
    def category(self) -> str:
        return self.label if self.word or self.label.startswith("-") else re.split("[-=]", self.label)[0]

    @property
    def roles(self) -> list[str]:
        """Function tags, such as SBJ or TMP."""
        return [] if self.word else [tag for tag in re.split("[-=]", self.label)[1:] if tag.isalpha()]

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if node.word]


def split_trees(text: str) -> list[str]:
    """The text of each tree in a `.ptb` file."""
    trees, depth, start = [], 0, 0
    for bracket in re.finditer("[()]", text):
        if bracket[0] == "(":
            start = start if depth else bracket.start()
            depth += 1
        elif not depth:
            raise TreeError(f"line {text.count(chr(10), 0, bracket.start()) + 1}: this bracket closes nothing")
        elif not (depth := depth - 1):
            trees.append(text[start : bracket.end()])
    if depth:
        raise TreeError(f"line {text.count(chr(10), 0, start) + 1}: the tree that starts here is never closed")
    return trees


def parse_tree(text: str) -> Node:
    """Traces, and phrases that hold nothing else, are left out."""
    node = root = Node()
    words = 0
    for token in _TOKEN.findall(text):
        if token == "(":
            node = Node(first=words, parent=node)
        elif token != ")":
            if node.label:
                node.word = token
            else:
                node.label = token
        elif node.parent is None:
            raise TreeError("a bracket closes nothing")
        else:
            words += bool(node.word) and node.label != "-NONE-"
            node.last = words - 1
            if node.first <= node.last:
                node.parent.children.append(node)
            node = node.parent
    if node is not root:
        raise TreeError("a bracket is never closed")
    root.last = words - 1
    return root
