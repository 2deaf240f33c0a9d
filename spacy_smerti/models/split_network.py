"""A causal language model in two parts, so that its output layer runs only where it is read."""

from typing import Any

import torch
from torch import Tensor


class SplitNetwork:
    def __init__(self, network: Any) -> None:
        self._network, self._decoder = network, network.get_decoder()
        self._output: Any = None

    def states(self, **inputs: Any) -> Tensor:
        """The last hidden state of each token of one row."""
        self._output = self._decoder(**inputs, use_cache=False, return_dict=True)
        return self._output.last_hidden_state[0]

    def log_probs(self, states: Tensor) -> Tensor:
        # Some models scale or cap their logits, so the whole network is called, with its decoder's answer given.
        self._output.last_hidden_state = states[None]
        self._decoder.forward = lambda *inputs, **options: self._output
        try:
            unread = torch.zeros((1, len(states)), dtype=torch.long, device=states.device)
            return self._network(input_ids=unread, use_cache=False).logits[0].log_softmax(-1)
        finally:
            del self._decoder.forward
