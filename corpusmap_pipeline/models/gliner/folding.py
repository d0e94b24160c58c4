"""Rewrites GLiNER's span head to give the same scores for a small part of the work.

The head takes a span's first and last word through two wide layers, for each of a dozen widths at
each word, and costs nearly as much as the encoder. But the first layer is a sum of one term for
each of the two words, so it can run once to a word. And the second is linear, and only ever
multiplied with the labels, so it can run on the labels instead.
"""

from typing import Any

import torch
from gliner.modeling.base import UniEncoderSpanModel
from gliner.modeling.span_rep import SpanMarkerV0
from torch import Tensor, nn
from torch.nn.functional import linear, pad


def fold(model: Any) -> None:
    """Replaces the model's span head in place. A model with any other head is left as it is."""
    core = model.model
    if (
        type(core) is UniEncoderSpanModel
        and type(core.span_rep_layer.span_rep_layer) is SpanMarkerV0
    ):
        head = core.span_rep_layer.span_rep_layer
        first, *_, second = head.out_project
        # The second layer's bias becomes the weight of one more hidden unit, which is always 1.
        weight = torch.cat([second.weight, second.bias[:, None]], dim=1)
        onto_labels = nn.Linear(weight.shape[0], weight.shape[1], bias=False)
        onto_labels.weight = nn.Parameter(weight.T)
        core.prompt_rep_layer.append(onto_labels)
        core.span_rep_layer.span_rep_layer = _HiddenUnits(head, first)


class _HiddenUnits(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, head: Any, first: nn.Linear) -> None:
        super().__init__()
        self.head = head
        of_start, of_end = pad(first.weight, (0, 0, 0, 1)).chunk(2, dim=1)
        self.of_start, self.of_end = nn.Parameter(of_start), nn.Parameter(of_end)
        self.bias = nn.Parameter(pad(first.bias, (0, 1), value=1))

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        batch, length, _ = words.shape
        starts = linear(self.head.project_start(words).relu(), self.of_start, self.bias)
        ends = linear(self.head.project_end(words).relu(), self.of_end)
        rows = spans[:, :, 1] + torch.arange(batch)[:, None] * length
        by_span = ends.flatten(0, 1)[rows.view(batch, length, -1)]
        return (starts[:, :, None] + by_span).relu()
