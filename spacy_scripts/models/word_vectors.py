"""Start a network's word table from a spaCy pipeline's vectors."""

import numpy as np
import torch
from spacy.vocab import Vocab

from .network import ScriptNetwork


def copy_word_vectors(network: ScriptNetwork, vocab: Vocab, freeze: bool = False) -> None:
    """Fill the rows of the words that `vocab` has, fitted to the table's width by PCA."""
    table = network.encoder.words
    found = {}
    for word, row in network.vocabulary.word_ids.items():
        form = next((f for f in (word, word.title(), word.upper()) if vocab.has_vector(f)), None)
        if form is not None:
            found[row] = torch.as_tensor(vocab.get_vector(form)).cpu().numpy()
    if table is None or len(found) < 2:
        return
    reduced = reduce_vectors(np.stack(list(found.values())), table.embedding_dim)
    with torch.no_grad():
        table.weight[list(found), : reduced.shape[1]] = reduced.to(table.weight)
    table.requires_grad_(not freeze)


def reduce_vectors(vectors: np.ndarray, width: int) -> torch.Tensor:
    """Rows of unit length over the first `width` principal components."""
    vectors = _unit(vectors)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    return torch.from_numpy(_unit(vectors @ axes[:, ::-1][:, :width]))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-8)
