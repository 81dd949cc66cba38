"""A teacher learns from the partial labels and completes them; the small model learns from the teacher."""

import logging
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cnercoref_core.mentions import is_pronoun
from cnercoref_core.tagging.builtin.network import MAX_PIECES, Heads
from cnercoref_core.tagging.builtin.pieces import CONTINUATION, LOWER, Vocabulary
from cnercoref_core.tagging.builtin.recipe.drafts import Example
from cnercoref_core.tagging.builtin.recipe.pretrained import Teacher, student_network, write_vocabulary
from cnercoref_core.tagging.builtin.recipe.tensors import UNKNOWN_PARENT, Batch, Inputs, Targets
from cnercoref_core.tagging.builtin.weights import save_network

_log = logging.getLogger(__name__)
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_IMPOSSIBLE = -1e4
_MASKED_PIECES = 0.04
_LOWERCASED_SENTENCES = 0.03


class Schedule(NamedTuple):
    epochs: int
    batch_pieces: int
    learning_rate: float
    new_learning_rate: float  # For the weights that were not pretrained.


_TEACHING = Schedule(3, 10_000, 8e-5, 1e-3)
_LEARNING = Schedule(18, 14_000, 5e-4, 1.5e-3)


@dataclass(frozen=True)
class Settings:
    teacher: str = "FacebookAI/roberta-base"
    student: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: int = 4
    inner_width: int = 1536
    teaching: Schedule = _TEACHING
    learning: Schedule = _LEARNING
    seed: int = 0


class Scores(NamedTuple):
    states: Tensor
    labels: Tensor
    pronouns: Tensor
    parents: Tensor


class Lessons(NamedTuple):
    """By word: the teacher's state, its chances among the labels and pronoun classes allowed, and the parent."""

    states: Tensor
    labels: Tensor
    pronouns: Tensor
    parents: Tensor
    is_pronoun: Tensor


def train(examples: Sequence[Example], folder: Path, settings: Settings) -> None:
    """Write the vocabulary, the weights and their configuration to `folder`."""
    torch.manual_seed(settings.seed)
    folder.mkdir(parents=True, exist_ok=True)
    write_vocabulary(settings.student, folder / "vocab.txt")
    examples = that_fit(examples, Vocabulary(folder / "vocab.txt"))
    train_student(examples, teach(Teacher(settings.teacher), examples, settings), folder, settings)


def that_fit(examples: Sequence[Example], vocabulary: Vocabulary) -> list[Example]:
    return [each for each in examples if sum(len(vocabulary.encode(word)[0]) for word in each.words) < MAX_PIECES]


def teach(teacher: Teacher, examples: Sequence[Example], settings: Settings) -> Lessons:
    teacher.to(_DEVICE)
    inputs, targets = Inputs(examples, teacher.encode, teacher.start, _DEVICE), Targets(examples, _DEVICE)

    def loss(batch: Batch) -> Tensor:
        scores, words = _scores(teacher.heads, teacher(batch), batch), batch.words
        pronouns = _surprise(scores.pronouns, targets.pronouns[words])
        return (
            _mean(_surprise(scores.labels, targets.labels[words]), batch.is_word)
            + _mean(pronouns, batch.is_word)
            + 2 * _parent_loss(scores, targets.parents[words], batch)
        )

    _fit(teacher, inputs, loss, settings.teaching, settings.seed)
    return _lessons(teacher, inputs, targets, examples, settings)


@torch.no_grad()
def _lessons(
    teacher: Teacher, inputs: Inputs, targets: Targets, examples: Sequence[Example], settings: Settings
) -> Lessons:
    pronouns = [is_pronoun(each.words, (word, word)) for each in examples for word in range(len(each.words))]
    states = torch.empty(len(pronouns), teacher.encoder.config.hidden_size, dtype=torch.bfloat16, device=_DEVICE)
    is_pronouns = torch.tensor(pronouns, device=_DEVICE)
    lessons = Lessons(states, targets.labels.float(), targets.pronouns.float(), targets.parents.clone(), is_pronouns)
    for batch in inputs.batches(inputs.plan(4 * settings.teaching.batch_pieces, random.Random(settings.seed))):
        with _mixed_precision():
            scores = _scores(teacher.heads, teacher(batch), batch)
        scores, words = Scores(*(each[batch.is_word] for each in scores)), batch.words[batch.is_word]
        lessons.states[words] = scores.states.bfloat16()
        lessons.labels[words] = scores.labels.masked_fill(~targets.labels[words], _IMPOSSIBLE).softmax(-1)
        lessons.pronouns[words] = scores.pronouns.masked_fill(~targets.pronouns[words], _IMPOSSIBLE).softmax(-1)
        gold = targets.parents[words]
        lessons.parents[words] = torch.where(gold == UNKNOWN_PARENT, scores.parents.argmax(-1), gold)
    return lessons


def train_student(examples: Sequence[Example], lessons: Lessons, folder: Path, settings: Settings) -> None:
    vocabulary = Vocabulary(folder / "vocab.txt")
    network = student_network(settings.student, settings.layers, settings.inner_width)
    widen = nn.Linear(network.size.width, lessons.states.shape[1])  # Only to compare states with the teacher's.
    model = nn.ModuleDict({"encoder": network.encoder, "heads": network.heads, "widen": widen}).to(_DEVICE)

    def loss(batch: Batch) -> Tensor:
        # Hidden words and lost capitals make it read the context, as it must for what it has never seen.
        chance = torch.rand(batch.pieces.shape, device=_DEVICE)
        pieces = batch.pieces.masked_fill(chance < _MASKED_PIECES, vocabulary.mask)
        lowercased = (chance[:, :1] > 1 - _LOWERCASED_SENTENCES) & (batch.shapes != CONTINUATION)
        shapes = batch.shapes.masked_fill(lowercased, LOWER)
        states = network.encoder(pieces.flatten(), shapes.flatten(), [pieces.shape], batch.is_piece[:, None, None])
        scores, words = _scores(network.heads, states.view(*pieces.shape, -1), batch), batch.words
        labels = -(scores.labels.log_softmax(-1) * lessons.labels[words]).sum(-1)
        pronouns = -(scores.pronouns.log_softmax(-1) * lessons.pronouns[words]).sum(-1) * lessons.is_pronoun[words]
        unlikeness = 1 - functional.cosine_similarity(widen(scores.states), lessons.states[words], dim=-1)
        parents = _parent_loss(scores, lessons.parents[words], batch)
        return _mean(labels + pronouns + unlikeness, batch.is_word) + 0.25 * parents

    _fit(model, Inputs(examples, vocabulary.encode, vocabulary.start, _DEVICE), loss, settings.learning, settings.seed)
    save_network(network, folder)


def _fit(model: nn.Module, inputs: Inputs, loss: Callable[[Batch], Tensor], schedule: Schedule, seed: int) -> None:
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for every shape, and each batch has its own.
    rng = random.Random(seed)
    plans = [inputs.plan(schedule.batch_pieces, rng) for _ in range(schedule.epochs)]
    steps = sum(map(len, plans))
    old, new = [], []
    for name, weights in model.named_parameters():
        (old if name.startswith("encoder.") and name != "encoder.shapes" else new).append(weights)
    groups = [{"params": old, "lr": schedule.learning_rate}, {"params": new, "lr": schedule.new_learning_rate}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(16 * (step + 1) / steps, 1 - step / steps))
    model.train()
    for epoch, plan in enumerate(plans, 1):
        total = torch.zeros((), device=_DEVICE)
        for batch in inputs.batches(plan):
            with _mixed_precision():
                value = loss(batch)
            value.backward()
            nn.utils.clip_grad_norm_(old + new, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            rates.step()
            total += value.detach()
        _log.info("Epoch %d of %d: loss %.3f", epoch, len(plans), total.item() / len(plan))
    model.eval()


def _mixed_precision() -> torch.autocast:
    return torch.autocast(_DEVICE, torch.bfloat16, enabled=_DEVICE == "cuda")


def _scores(heads: Heads, states: Tensor, batch: Batch) -> Scores:
    words = states.gather(1, batch.first_pieces[..., None].expand(-1, -1, states.shape[-1]))
    parents = heads.parents(words).float().masked_fill(~batch.is_word[:, None], _IMPOSSIBLE)
    return Scores(words, heads.labels(words).float(), heads.pronouns(words).float(), parents)


def _surprise(scores: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log of the chance that the answer is one of those allowed."""
    return scores.logsumexp(-1) - scores.masked_fill(~allowed, _IMPOSSIBLE).logsumexp(-1)


def _parent_loss(scores: Scores, parents: Tensor, batch: Batch) -> Tensor:
    losses = functional.cross_entropy(scores.parents.flatten(0, 1), parents.flatten(), reduction="none")
    return _mean(losses.view_as(parents), batch.is_word)


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    return (losses * counted).sum() / counted.sum()
