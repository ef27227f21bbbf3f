"""Read the short labelled texts that come with the package."""

import re
from collections import defaultdict
from collections.abc import Iterator

from spacy.language import Language

from ...corpus.gold.aligned import align
from ...corpus.gold.coreference import Labelled
from ...data import DATA
from ...linguistics.coreference.sources import Key

_LABEL = re.compile(r"#(\+?)(\d)")
_WEIGHT = 3.0


def read_examples(nlp: Language) -> Iterator[Labelled]:
    """Run `nlp` on each text of `examples.txt`, whose first lines explain its notation."""
    lines = (DATA / "coreference" / "examples.txt").read_text(encoding="utf-8").splitlines()
    texts = [line.replace(" ¶ ", "\n\n") for line in lines if not line.startswith("#")]
    for text, doc in zip(texts, nlp.pipe(_LABEL.sub("", text) for text in texts), strict=True):
        labels = list(_LABEL.finditer(text))
        ends = [len(_LABEL.sub("", text[: label.start()])) - 1 for label in labels]
        chains: dict[str, list[Key]] = defaultdict(list)
        for label, head in zip(labels, align(doc, ends, [""] * len(ends)).first, strict=True):
            chains[label[2]].append((head, bool(label[1])))
        yield Labelled(doc, list(chains.values()), partial=False, weight=_WEIGHT)
