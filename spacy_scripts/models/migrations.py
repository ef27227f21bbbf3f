"""The weights of version 0.1's resolver and connective classifier, read as heads."""

import json
import zlib

import torch

from ..weights import Description, Tensors, to_bytes

_VERSION = 2
_MEMBERS = 4


def describe_older_head(tensors: Tensors) -> Description:
    """Rename the tensors in place, as a file of heads has them, and describe them."""
    old = {name: tensors.pop(name) for name in list(tensors)}
    header = json.loads(to_bytes(old["header"])) if "header" in old else {}
    version = header["version"] if header else old["version"].item()
    if version != _VERSION:
        return {"version": version, "heads": {}}
    if header:
        name, architecture, convert = "resolver", "MentionRanker", _resolver
        surveyed = {"labels": header["labels"], "words": header["words"]}
    else:
        name, architecture, convert = "connectives", "ConnectiveClassifier", _connectives
        surveyed = {"features": json.loads(zlib.decompress(to_bytes(old["features"])))}
    tensors |= {f"{name}/{key}": tensor for key, tensor in convert(old).items()}
    config = {"@architectures": f"spacy_scripts.{architecture}.v1"}
    return {"version": version, "heads": {name: {"config": config, "surveyed": surveyed}}}


def _resolver(old: Tensors) -> Tensors:
    """Its matrices were transposed, and its members' outputs were merged into their mean."""
    layers = ("value", "mention", "candidate", "pair", "hidden")
    outputs = old["output"].view(_MEMBERS, -1) * _MEMBERS
    return {
        **{f"surveyed/{table}": old[table] for table in ("traits", "vectors")},
        **{f"weights/{layer}.weight": old[layer].T for layer in layers},
        **{f"weights/{layer}.bias": old[f"{layer}_bias"] for layer in ("value", "pair", "hidden")},
        "weights/embedding.weight": old["embedding"],
        "weights/output.weight": torch.block_diag(*outputs),
        "weights/output.bias": old["output_bias"].expand(_MEMBERS),
    }


def _connectives(old: Tensors) -> Tensors:
    return {"weights/weight": old["weights"], "surveyed/penalties": torch.zeros(1)}
