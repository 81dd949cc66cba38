"""The training loop: one segment a step, resumable, and repeatable from its seed on the CPU."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.resolvers.splice.checkpoint import load_checkpoint, save_checkpoint, stored_weights, untrained
from cnercoref_core.resolvers.splice.manifest import DEFAULT_ENCODER, RESUME
from cnercoref_core.resolvers.splice.model import Example
from cnercoref_core.resolvers.splice.plan import Plan, check_documents, check_output, fingerprint
from cnercoref_core.resolvers.splice.resolver import SpliceResolver
from cnercoref_core.resolvers.splice.selection import calibrate, dev_score
from cnercoref_core.resolvers.splice.state import TrainingState

SAVE_EVERY_SECONDS = 120.0
_HEAD_RATE = 6e-4
_WARMUP_SHARE = 0.06
_CONTINUING_FACTOR = 0.3


def train(
    documents: Sequence[Document],
    dev: Corpus | None,
    output: Path | None,
    plan: Plan,
    progress: Progress = no_progress,
    report: Callable[[str], None] = lambda line: None,
) -> SpliceResolver:
    """Train, and save to `output`, where a stopped run goes on. Without `dev`, the last step's weights are kept."""
    check_documents(documents, "the training data")
    if dev:
        check_documents(dev.documents, dev.source or "the dev data")
    if output:
        check_output(output)
        output.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(plan.seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans afresh for each shape, and documents differ in length.
    resolver = load_checkpoint(plan.init) if plan.init else untrained("splice", plan.encoder or DEFAULT_ENCODER)
    resolver.name = output.resolve().name if output else resolver.name
    examples = [example for document in documents for example in _examples(resolver, document)]
    rates = _peak_rates(resolver, plan)
    run = _describe(documents, dev, plan, plan.steps or plan.epochs * len(examples), rates[0])
    state = TrainingState(resolver.model, _optimizer(resolver), run)
    resume = output / RESUME if output else None
    if resume and resume.exists():
        state.restore(resume)
        report(f"Resuming at step {state.step:,} of {run['steps']:,}.")
    report(f"Training on {run['documents']:,} documents of {run['words']:,} words in all, on {resolver.device}.")

    saved_at = time.monotonic()
    try:
        while state.step < run["steps"]:
            _advance(resolver, state, examples, rates, dev, report)
            progress("Training", state.step, run["steps"])
            if resume and time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                state.save(resume)
                saved_at = time.monotonic()
        _finish(resolver, state, dev, report)
    except KeyboardInterrupt:
        if resume and state.step:
            state.save(resume)
            report(f"Stopped at step {state.step:,}. The same command goes on from there.")
        raise
    if output and resume:
        save_checkpoint(resolver, output)
        resume.unlink(missing_ok=True)
    return resolver


def _examples(resolver: SpliceResolver, document: Document) -> Iterator[Example]:
    mentions = [(*span, entity) for entity, cluster in enumerate(document.clusters, 1) for span in cluster]
    rows = torch.tensor(sorted(mentions), dtype=torch.long).reshape(-1, 3).to(resolver.device)
    for segment in resolver.segmenter.segments(document):
        inside = rows[(rows[:, 0] >= segment.start) & (rows[:, 1] < segment.end)]
        yield Example(segment.to(resolver.device), inside[:, :2] - segment.start, inside[:, 2])


def _peak_rates(resolver: SpliceResolver, plan: Plan) -> tuple[float, float]:
    """Of the encoder, where a narrower one takes larger steps, and of the layers over it."""
    factor = _CONTINUING_FACTOR if plan.init else 1.0
    return plan.learning_rate or factor * min(0.06 / resolver.model.encoder.size, 1e-3), factor * _HEAD_RATE


def _optimizer(resolver: SpliceResolver) -> torch.optim.Optimizer:
    groups: tuple[list[torch.Tensor], ...] = ([], [])
    for name, parameter in resolver.model.named_parameters():
        if parameter.requires_grad:
            groups[not name.startswith("encoder.transformer.")].append(parameter)
    return torch.optim.AdamW([{"params": group} for group in groups], weight_decay=0.01, fused=True)


def _describe(documents: Sequence[Document], dev: Corpus | None, plan: Plan, steps: int, rate: float) -> dict[str, Any]:
    return {
        "from": plan.init.resolve().name if plan.init else plan.encoder or DEFAULT_ENCODER,
        "documents": len(documents),
        "words": sum(len(document.words) for document in documents),
        "data": fingerprint(documents),
        "dev": fingerprint(dev.documents) if dev else None,
        "steps": steps,
        "seed": plan.seed,
        "learning_rate": rate,
    }


def _advance(
    resolver: SpliceResolver,
    state: TrainingState,
    examples: Sequence[Example],
    rates: Sequence[float],
    dev: Corpus | None,
    report: Callable[[str], None],
) -> None:
    """Take one step. Its example, dropout and rates follow from its number alone, so stopping changes nothing."""
    steps, seed, model = state.run["steps"], state.run["seed"], resolver.model
    epoch, place = divmod(state.step, len(examples))
    order = random.Random(f"{seed}/{epoch}").sample(range(len(examples)), len(examples))
    torch.manual_seed(seed * 1_000_003 + state.step)
    share = min((state.step + 1) / (_WARMUP_SHARE * steps), (steps - state.step) / ((1 - _WARMUP_SHARE) * steps), 1)
    for group, rate in zip(state.optimizer.param_groups, rates, strict=True):
        group["lr"] = rate * share
    if not model.training:
        model.train()
    on_gpu = resolver.device.type == "cuda"
    with torch.autocast("cuda", torch.bfloat16, enabled=on_gpu and torch.cuda.is_bf16_supported(False)):
        loss = model.loss(examples[order[place]])
    state.optimizer.zero_grad()
    loss.backward()
    trained = [parameter for group in state.optimizer.param_groups for parameter in group["params"]]
    if not torch.nn.utils.clip_grad_norm_(trained, 1.0).isfinite():
        raise InputError(f"training diverged at step {state.step + 1:,}; give a lower --learning-rate")
    state.optimizer.step()
    state.step += 1
    if dev and (place == len(examples) - 1 or state.step == steps):
        resolver.weights_changed()
        score = dev_score(resolver, dev)
        if score >= max(state.dev_scores, default=0.0):
            state.best_weights = stored_weights(model)
        state.dev_scores.append(score)
        report(f"Epoch {epoch + 1}: dev CoNLL F1 {100 * score:.2f} (best {100 * max(state.dev_scores):.2f}).")


def _finish(resolver: SpliceResolver, state: TrainingState, dev: Corpus | None, report: Callable[[str], None]) -> None:
    resolver.model.load_state_dict(state.best_weights or stored_weights(resolver.model))
    resolver.weights_changed()
    record = dict(state.run)
    if dev:
        record |= {"dev_conll_f1_by_epoch": state.dev_scores, "dev_conll_f1": calibrate(resolver, dev)}
        threshold, score = resolver.manifest.threshold, 100 * record["dev_conll_f1"]
        report(f"Kept the best epoch, with a detection threshold of {threshold}: dev CoNLL F1 {score:.2f}.")
    resolver.manifest = replace(resolver.manifest, training=[*resolver.manifest.training, record])
