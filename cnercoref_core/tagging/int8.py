"""An encoder's matrix products in 8-bit integers, which an x86 processor does faster."""

import warnings

import torch

_EXACT_SHARE = 1 / 48


class Int8Linear(torch.nn.Module):
    """Weights have a scale for each output and inputs one for each piece; the largest input features stay in fp32.

    BERT has a few features far larger than the rest (Dettmers et al., 2022). Under torch's own dynamic quantisation,
    with its one scale for a whole batch, they cost all the others their precision.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        scales = weight.abs().amax(1).clamp_min(1e-8).double() / 127
        zeros = torch.zeros(len(scales), dtype=torch.long)
        quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(quantised, None)
        self._exact = weight.T.contiguous()
        self._bias = torch.zeros(len(scales)) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        sizes = rows.abs()
        largest = sizes.amax(0).topk(int(_EXACT_SHARE * rows.shape[1])).indices
        scale = sizes.index_fill_(1, largest, 0).amax(1, keepdim=True).clamp_min_(1e-8)
        rest = torch.div(rows, scale, out=sizes).index_fill_(1, largest, 0)
        # The narrower range keeps sums from overflowing on processors without VNNI.
        outputs = torch.ops.quantized.linear_dynamic(rest, self._packed, reduce_range=True)
        torch.addcmul(self._bias, outputs, scale, out=outputs).addmm_(rows[:, largest], self._exact[largest])
        return outputs.view(*inputs.shape[:-1], -1)


def quantise(encoder: torch.nn.Module) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*deprecated")
        for module in list(encoder.modules()):
            for name, child in module.named_children():
                if isinstance(child, torch.nn.Linear):
                    setattr(module, name, Int8Linear(child))
