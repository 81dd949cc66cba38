"""The training loop: one segment a step, resumable, and repeatable from its seed on the CPU."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.resolvers.splice.checkpoint import load_checkpoint, save_checkpoint, stored_weights, untrained
from cnercoref_core.resolvers.splice.manifest import DEFAULT_ENCODER, RESUME
from cnercoref_core.resolvers.splice.plan import Plan, check_documents, check_output, fingerprint
from cnercoref_core.resolvers.splice.resolver import SpliceResolver
from cnercoref_core.resolvers.splice.schedule import Step, schedule
from cnercoref_core.resolvers.splice.selection import calibrate, dev_score
from cnercoref_core.resolvers.splice.state import TrainingState

SAVE_EVERY_SECONDS = 120.0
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
    steps = schedule(resolver, documents, plan)
    rates = _peak_rates(resolver, plan)
    run = _describe(documents, dev, plan, len(steps), rates[0])
    state = TrainingState(resolver.model, _optimizer(resolver), run)
    resume = output / RESUME if output else None
    if resume and resume.exists():
        state.restore(resume)
        report(f"Resuming at step {state.step:,} of {run['steps']:,}.")
    report(f"Training on {run['documents']:,} documents of {run['words']:,} words in all, on {resolver.device}.")

    saved_at = time.monotonic()
    try:
        for step in steps[state.step :]:
            _take(step, resolver, state, rates)
            if dev and step.ends_epoch:
                report(_judge_epoch(resolver, state, dev))
            state.step += 1
            progress("Training", state.step, len(steps))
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


def _peak_rates(resolver: SpliceResolver, plan: Plan) -> tuple[float, float]:
    """Of the encoder and of the layers over it. Narrower layers take larger steps."""
    factor = _CONTINUING_FACTOR if plan.init else 1.0
    size = max(resolver.model.encoder.size, 128)
    return plan.learning_rate or factor * 0.06 / size, factor * 0.4 / size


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


def _take(step: Step, resolver: SpliceResolver, state: TrainingState, rates: Sequence[float]) -> None:
    """A step's dropout follows from its number alone, so stopping changes nothing."""
    model = resolver.model
    torch.manual_seed(state.run["seed"] * 1_000_003 + state.step)
    for group, rate in zip(state.optimizer.param_groups, rates, strict=True):
        group["lr"] = rate * step.rate_share
    if not model.training:
        model.train()
    on_gpu = resolver.device.type == "cuda"
    with torch.autocast("cuda", torch.bfloat16, enabled=on_gpu and torch.cuda.is_bf16_supported(False)):
        loss = model.loss(step.example)
    state.optimizer.zero_grad()
    loss.backward()
    trained = [parameter for group in state.optimizer.param_groups for parameter in group["params"]]
    if not torch.nn.utils.clip_grad_norm_(trained, 1.0).isfinite():
        raise InputError(f"training diverged at step {state.step + 1:,}; give a lower --learning-rate")
    state.optimizer.step()


def _judge_epoch(resolver: SpliceResolver, state: TrainingState, dev: Corpus) -> str:
    resolver.weights_changed()
    score, scores = dev_score(resolver, dev), state.dev_scores
    if score >= max(scores, default=0.0):
        state.best_weights = stored_weights(resolver.model)
    scores.append(score)
    return f"Epoch {len(scores)}: dev CoNLL F1 {100 * score:.2f} (best {100 * max(scores):.2f})."


def _finish(resolver: SpliceResolver, state: TrainingState, dev: Corpus | None, report: Callable[[str], None]) -> None:
    resolver.model.load_state_dict(state.best_weights or stored_weights(resolver.model))
    resolver.weights_changed()
    record = dict(state.run)
    if dev:
        record |= {"dev_conll_f1_by_epoch": state.dev_scores, "dev_conll_f1": calibrate(resolver, dev)}
        threshold, score = resolver.manifest.threshold, 100 * record["dev_conll_f1"]
        report(f"Kept the best epoch, with a detection threshold of {threshold}: dev CoNLL F1 {score:.2f}.")
    resolver.manifest = replace(resolver.manifest, training=[*resolver.manifest.training, record])
