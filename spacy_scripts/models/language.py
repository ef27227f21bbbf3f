"""A causal language model, to score continuations and to write them."""

from collections.abc import Sequence

import torch

from ..errors import ScriptsError
from .forks import guard_fork
from .hardware import has_bfloat16
from .pretrained import load_pretrained

_BATCH_SIZE = 16
_MAX_TOKENS = 192
_WRITTEN_TOKENS = 14
_TEMPERATURE = 0.7
_TOP_TOKENS = 20


class LanguageModel:
    """A hub model or a folder, on a GPU if there is one. It reads a text's last tokens."""

    def __init__(self, name: str) -> None:
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        dtype = torch.bfloat16 if has_bfloat16(self._device) else torch.float32
        model, self._tokenizer = load_pretrained(name, "AutoModelForCausalLM", dtype=dtype)
        self._model = model.to(self._device).eval()
        start = self._tokenizer.bos_token_id
        # An instruction-tuned model's first token opens a turn, which a story is not.
        plain = start is not None and not self._tokenizer.chat_template
        self._start = [start] if plain else self._tokens("\n")

    @torch.no_grad()
    def log_probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Of each pair's second text, after its first."""
        guard_fork()
        ends = [self._tokens(text) for _, text in pairs]
        rows = [self._prompt(pair[0]) + end for pair, end in zip(pairs, ends, strict=True)]
        order = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        found = [0.0] * len(rows)
        for start in range(0, len(order), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            length = len(rows[batch[-1]])
            # Padding comes last, where no earlier token attends to it.
            ids = torch.tensor([rows[i] + [0] * (length - len(rows[i])) for i in batch])
            ids = ids.to(self._device)
            logits = self._model(input_ids=ids[:, :-1], use_cache=False).logits
            for row, i in enumerate(batch):
                first, last = len(rows[i]) - len(ends[i]), len(rows[i])
                scores = logits[row, first - 1 : last - 1].float().log_softmax(1)
                found[i] = float(scores.gather(1, ids[row, first:last, None]).sum())
        return found

    @torch.no_grad()
    def write(self, prompt: str, count: int) -> list[str]:
        """Up to `count` sampled ends of the prompt's sentence, the same ones each time.

        One that runs on too long is dropped.
        """
        guard_fork()
        chance = torch.Generator().manual_seed(0)
        ids = torch.tensor([self._prompt(prompt)], device=self._device)
        output = self._model(input_ids=ids, use_cache=True)
        cache, logits = output.past_key_values, output.logits[:, -1].expand(count, -1)
        cache.batch_repeat_interleave(count)
        written = torch.zeros(count, 0, dtype=torch.long)
        for _ in range(_WRITTEN_TOKENS):
            likely = logits.float().cpu().topk(min(_TOP_TOKENS, logits.shape[1]))
            weights = (likely.values / _TEMPERATURE).softmax(1)
            tokens = likely.indices.gather(1, torch.multinomial(weights, 1, generator=chance))
            written = torch.cat([written, tokens], dim=1)
            texts = self._tokenizer.batch_decode(written, skip_special_tokens=True)
            if all("." in text for text in texts):
                break
            output = self._model(input_ids=tokens.to(self._device), past_key_values=cache)
            logits = output.logits[:, -1]
        return [text.partition(".")[0].strip() for text in texts if "." in text]

    def _prompt(self, text: str) -> list[int]:
        return (
            self._start + self._tokenizer(text, add_special_tokens=False).input_ids[-_MAX_TOKENS:]
        )

    def _tokens(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer(text, add_special_tokens=False).input_ids
        if len(tokens) > _MAX_TOKENS:
            raise ScriptsError(
                f"A language model scores sentences of up to {_MAX_TOKENS} tokens, but one has "
                f"{len(tokens):,}: {text[:60].strip()}..."
            )
        return tokens
