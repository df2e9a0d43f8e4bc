"""The Bi-GRU, and its fusion with the encoder's [CLS] vector."""

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

from ..layers.padding import length_mask, pad

FUSIONS = ("attention", "concat", "sum")
_HEADS = 4


class ContextReader(nn.Module):
    """Sums up a window from the point of view of a target.

    Shapes: pieces (N, width), the windows end to end; lengths (W); windows (T), each target's
    window; spans (T, 2), its pieces within that window; result (T, hidden).
    """

    def __init__(self, width: int, hidden: int, *, gru: bool, fusion: str | None) -> None:
        super().__init__()
        self.fusion = fusion
        self.reduce = nn.Linear(width, hidden)
        self.gru = nn.GRU(hidden, hidden // 2, bidirectional=True) if gru else None
        if fusion == "attention":
            self.attention = nn.MultiheadAttention(hidden, _HEADS, batch_first=True)
        elif fusion == "concat":
            self.merge = nn.Linear(2 * hidden, hidden)

    def forward(self, pieces: Tensor, lengths: Tensor, windows: Tensor, spans: Tensor) -> Tensor:
        real = length_mask(lengths)
        states = pad(self.reduce(pieces), real)
        cls = states[windows, 0]
        if self.gru is not None:
            packed = rnn.pack_padded_sequence(states, lengths.cpu(), True, enforce_sorted=False)
            states, _ = rnn.pad_packed_sequence(self.gru(packed)[0], batch_first=True)
        states = states.index_select(0, windows)
        positions = torch.arange(real.shape[1], device=real.device)
        inside = (positions >= spans[:, :1]) & (positions < spans[:, 1:])
        at_target = (states * inside[:, :, None]).sum(1) / inside.sum(1, keepdim=True)
        if self.fusion == "attention":
            # [CLS] alone would ask the same question for every target of the window.
            query = (cls + at_target)[:, None]
            attended, _ = self.attention(query, states, states, ~real[windows], need_weights=False)
            return at_target + attended[:, 0]
        if self.fusion == "concat":
            return self.merge(torch.cat([at_target, cls], dim=1))
        return at_target + cls if self.fusion == "sum" else at_target
