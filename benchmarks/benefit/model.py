"""The model's side of the gauge, in an environment with torch and transformers: one JSON line in, one out."""

from __future__ import annotations

import json
import re
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, logging


class Model:
    def __init__(self, name: str, precision: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._model = AutoModelForCausalLM.from_pretrained(name, dtype=getattr(torch, precision))

    def score(self, context: str, prefix: str, hidden: str, prefix_tokens: int) -> tuple[bool, bool, float]:
        """One pass with the hidden line forced. Greedy decoding would write it if each token is the likeliest."""
        line = self._tokenizer(prefix + hidden, return_offsets_mapping=True)
        first = next(at for at, (_, end) in enumerate(line.offset_mapping) if end > len(prefix))
        wanted = torch.tensor(line.input_ids[first:])
        given = self._tokenizer(context).input_ids + line.input_ids[max(0, first - prefix_tokens) : -1]
        with torch.inference_mode():
            logits = self._model(torch.tensor([given]), logits_to_keep=len(wanted), use_cache=False).logits[0].float()
        right = (logits.argmax(-1) == wanted).tolist()
        name_end = len(prefix) + re.search(r"\w+|$", hidden).end()
        name_tokens = sum(start < name_end for start, _ in line.offset_mapping[first:])
        nats = torch.nn.functional.cross_entropy(logits, wanted, reduction="sum").item()
        return all(right), all(right[:name_tokens]), nats


def main(name: str, precision: str) -> None:
    logging.disable_progress_bar()
    model = Model(name, precision)
    for line in sys.stdin:
        print(json.dumps(model.score(*json.loads(line))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
