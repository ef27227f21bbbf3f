"""A masked language model that fills the gap where a connective would stand."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ...linguistics.discourse.lexicon import Lexicon
from ...linguistics.implicit.pairs import Pair, spell
from .adapters import add_adapters
from .pretrained import PretrainedScorer
from .scorer import Labels


class PromptedTransformer(PretrainedScorer):
    """scores = W h + b, where h is the state that would predict the mask in "Arg1 [MASK] Arg2".

    Each row of W starts as the output embedding of its connective, or of those that have
    its sense. So the model starts from what it knows of connectives, and needs few examples.
    """

    loading: ClassVar = {"auto_class": "AutoModelForMaskedLM", "use_safetensors": True}

    def __init__(
        self, labels: Labels, *, name: str, rank: int, n_layers: int, max_pieces: int
    ) -> None:
        super().__init__(labels, name)
        self.rank, self.n_layers, self.max_pieces = rank, n_layers, max_pieces

    def build(self) -> None:
        decoder = self.transformer.get_output_embeddings()
        self.output = nn.Linear(decoder.in_features, self.labels.width)
        with torch.no_grad():
            self.output.weight.copy_(self._label_vectors(decoder.weight))
            self.output.bias.zero_()
        # The model now stops at the state that its vocabulary's scores would come from.
        for parent in list(self.transformer.modules()):
            for name, child in list(parent.named_children()):
                if child is decoder:
                    setattr(parent, name, nn.Identity())
        add_adapters(self.transformer, self.rank, self.n_layers)

    def read(self, pair: Pair) -> tuple[list[int], int]:
        """The prompt's word pieces, and where its mask is."""
        parse, tokens, tokenizer = pair.parse, pair.arg2.tokens, self.tokenizer
        first = spell(parse, pair.arg1.tokens) + "\n" * (pair.boundary == "paragraph")
        if parse.pos[tokens[0]] == "CCONJ" and len(tokens) > 1:
            first, tokens = f"{first} {parse.words[tokens[0]]}", tokens[1:]
        second = spell(parse, tokens)
        if parse.pos[tokens[0]] != "PROPN" and parse.words[tokens[0]] != "I":
            second = second[0].lower() + second[1:]
        second = (" " if pair.boundary == "clause" else ", ") + second
        before, after = (self.pieces(text) for text in (first, second))
        if len(before) > self.max_pieces:  # the subject, and what stands next to Arg2
            before = before[: self.max_pieces // 2] + before[-self.max_pieces // 2 :]
        ids = [tokenizer.cls_token_id, *before, tokenizer.mask_token_id]
        return [*ids, *after[: self.max_pieces], tokenizer.sep_token_id], len(before) + 1

    def forward(self, prompts: Sequence[tuple[list[int], int]]) -> Tensor:
        states = zip(self.states([ids for ids, _ in prompts]), prompts, strict=True)
        return self.output(torch.stack([rows[mask] for rows, (_, mask) in states]))

    def _label_vectors(self, embeddings: Tensor) -> Tensor:
        words: dict[str, list[str]] = {}
        for connective in Lexicon().connectives.values():
            words.setdefault(connective.commonest_sense()[0].lower(), []).append(connective.text)
        groups: list[Any] = [words.get(sense.lower(), []) for sense in self.labels.senses]
        groups += [[connective] for connective in self.labels.connectives]
        rows = []
        for group in groups:
            forms = (self.pieces(f" {form}") for word in group for form in (word, word.title()))
            rows.append([ids[0] for ids in forms if len(ids) == 1])
        centre = embeddings[[i for row in rows for i in row] or [0]].mean(0)
        return torch.stack(
            [embeddings[row].mean(0) - centre if row else 0 * centre for row in rows]
        )
