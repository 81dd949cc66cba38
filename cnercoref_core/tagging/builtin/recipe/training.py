"""One pass over the examples trains the three heads together: about twenty minutes on one processor core."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from cnercoref_core.tagging.builtin.network import LABELS, MAX_PIECES, Network
from cnercoref_core.tagging.builtin.pieces import Vocabulary
from cnercoref_core.tagging.builtin.recipe.drafts import ANY_CLASS, Example
from cnercoref_core.tagging.builtin.recipe.pretrained import first_layers, write_vocabulary
from cnercoref_core.tagging.builtin.weights import save_network

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = 4
"""All six would not be ten times as fast as a BERT-base tagger."""

_SENTENCES_A_STEP = 28
_LEARNING_RATE = 3e-4
_NEW_LEARNING_RATE = 3e-3  # For the weights that were not pretrained.
_WARM_UP = 0.04
# Chosen on the studied half of the official model's output and on the dev splits.
_LEAN_TO_RARE = 0.5
_LEAN_TO_CONTINUE = 1.5
_LEAN_TO_TAG = 0.7
_ALL_LABELS = tuple(LABELS)

_Allowed = frozenset[str] | tuple[str, ...]

_log = logging.getLogger(__name__)


def train(examples: Sequence[Example], folder: Path, rng: random.Random, pretrained: str = PRETRAINED) -> None:
    """Write the vocabulary, the weights and their configuration to `folder`."""
    torch.manual_seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    write_vocabulary(pretrained, folder / "vocab.txt")
    vocabulary = Vocabulary(folder / "vocab.txt")
    examples = [example for example in examples if vocabulary.length(example.words) <= MAX_PIECES]
    rng.shuffle(examples)
    batches = [examples[start : start + _SENTENCES_A_STEP] for start in range(0, len(examples), _SENTENCES_A_STEP)]
    network = first_layers(pretrained, LAYERS).to("cuda" if torch.cuda.is_available() else "cpu")
    optimizer = _optimizer(network)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / len(batches) / _WARM_UP, 1 - step / len(batches))
    )
    for step, batch in enumerate(batches, 1):
        loss = _loss(network, vocabulary, batch)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
        if step % 100 == 0:
            _log.info("Step %d of %d: loss %.3f", step, len(batches), loss.item())
    calibrate(network, examples)
    save_network(network, folder)


@torch.no_grad()
def calibrate(network: Network, examples: Sequence[Example]) -> None:
    """Lean toward rare classes, longer spans and tagging at all: our labels are short of each, beside the official."""
    sure = Counter(
        label for example in examples for allowed in example.labels if len(allowed) == 1 for label in allowed
    )
    counts = torch.tensor([1 + sure[label] for label in LABELS[1::2]], dtype=torch.float)
    bias = network.heads.labels.bias
    rarity = _LEAN_TO_RARE * (counts.mean() / counts).log().to(bias.device)
    bias[0] -= _LEAN_TO_TAG
    bias[1::2] += rarity
    bias[2::2] += rarity + _LEAN_TO_CONTINUE


def _optimizer(network: Network) -> torch.optim.Optimizer:
    # The pieces' vectors stay as they are, so that words that training never shows keep their place among the rest.
    network.encoder.pieces.requires_grad_(False)
    old: list[Tensor] = []
    new: list[Tensor] = []
    for name, weights in network.named_parameters():
        (old if name.startswith("encoder.") and name != "encoder.shapes" else new).append(weights)
    groups = [{"params": old, "lr": _LEARNING_RATE}, {"params": new, "lr": _NEW_LEARNING_RATE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _loss(network: Network, vocabulary: Vocabulary, examples: Sequence[Example]) -> Tensor:
    examples = sorted(examples, key=lambda example: vocabulary.length(example.words))
    heads, states = network.heads, network.encoder(vocabulary.lay_out([example.words for example in examples]))
    labels = [allowed for example in examples for allowed in example.labels]
    pronouns = [example.pronouns.get(word, ANY_CLASS) for example in examples for word in range(len(example.words))]
    loss = _surprise(heads.labels(states), labels, _ALL_LABELS) + _surprise(heads.pronouns(states), pronouns, ANY_CLASS)
    for example, words in zip(examples, states.split([len(example.words) for example in examples]), strict=True):
        if example.parents:
            parents = torch.tensor(example.parents, device=states.device)
            loss = loss + functional.cross_entropy(heads.parents(words), parents, reduction="sum")
    return loss / len(states)


def _surprise(scores: Tensor, allowed: Sequence[_Allowed], names: tuple[str, ...]) -> Tensor:
    """Minus the log of the chance that each word's answer is one of those allowed for it."""
    masks = torch.stack([_mask(each, names) for each in allowed]).to(scores.device)
    return (scores.logsumexp(1) - scores.masked_fill(~masks, -torch.inf).logsumexp(1)).sum()


@cache
def _mask(allowed: _Allowed, names: tuple[str, ...]) -> Tensor:
    return torch.tensor([name in allowed for name in names])
