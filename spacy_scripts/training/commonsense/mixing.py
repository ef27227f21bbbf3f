"""Fit the few weights that add the parts up, on examples that no part was trained on."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch
from spacy.language import Language
from torch import Tensor
from torch.nn import functional as F

from ...annotations.labels import DISCOURSE_RELATIONS, RELATIONS, Relation
from ...annotations.story import Story
from ...corpus.gold.commonsense import Pair
from ...formats.judgements import read_judgements
from ...models.commonsense.network import EVIDENCE, Commonsense, Mixer
from ...models.network import ScriptNetwork
from ...reasoning.commonsense import CommonsenseScorer
from ...reasoning.retrieval import Retriever
from ...reasoning.sentences import read_sentences
from ...scoring.cloze import authors_cloze_questions, cloze_questions
from ...scoring.links import next_event_questions

_CAUSAL = (Relation.REASON, Relation.RESULT)
# Confidence starts from these weights, and judgements move it away.
_PRIOR = {
    **{
        "bias": -5.5,
        "vote": 0.3,
        "nearest": 1.0,
        "same_roles": 0.7,
        "same_verb": 0.5,
        "stray_word": -1.5,
    },
    **{"score": 0.7, "frequency": 0.3, "new_noun": -0.3, "corpus": -1.0, "need": -0.7},
}
_PULL = 20.0


def fit_scores(
    mixer: Mixer,
    scorer: CommonsenseScorer,
    stories: Sequence[Story],
    pairs: Sequence[Pair],
    nlp: Language,
    size: int,
) -> None:
    """One set of weights for causes, one for a chain's next event, and one for the rest."""
    parts: dict[Sequence[Relation], list[Tensor]] = defaultdict(list)
    others = tuple(r for r in RELATIONS if r not in (*_CAUSAL, Relation.COREF_NEXT))
    groups = {r: group for group in (_CAUSAL, (Relation.COREF_NEXT,), others) for r in group}
    questions = [
        *cloze_questions(stories, size // 3)[1::2],
        *authors_cloze_questions(stories, size // 3),
        *next_event_questions(stories, size),
    ]
    for q in questions:
        found = scorer.story_parts(q.context, q.candidates, q.relation)
        parts[groups[q.relation]].append(found.roll(-q.answer, 0))
    for relation, *texts in _choices(pairs, size):
        head, *tails = read_sentences(texts, nlp)
        found = scorer.story_parts([head], tails, relation)
        parts[groups[relation]].append(found)
        if relation in _CAUSAL:
            reverse = scorer.story_parts(tails[:1], [head], relation)
            parts[_CAUSAL].append(torch.cat([found[:1], reverse]))
    for group, examples in parts.items():
        rows = [RELATIONS.index(relation) for relation in group]
        mixer.scores.data[rows] = _fit_choices(examples)


def fit_relations(
    mixer: Mixer, scorer: CommonsenseScorer, stories: Sequence[Story], per_relation: int
) -> None:
    """Fit the choice of a relation, as if all were equally common."""
    found: dict[int, list[Tensor]] = defaultdict(list)
    for story in stories:
        for head, tail, relation in story.links:
            if len(some := found[DISCOURSE_RELATIONS.index(relation)]) < per_relation:
                some.append(scorer.relation_parts(story.events[head], story.events[tail]))

    def loss() -> Tensor:
        logits = {label: mixer.relation_logits(torch.stack(some)) for label, some in found.items()}
        losses = [-scores.log_softmax(1)[:, label].mean() for label, scores in logits.items()]
        return torch.stack(losses).mean() + 0.01 * mixer.priors.square().sum()

    _minimise([mixer.relations, mixer.priors], loss)


def fit_confidence(
    network: ScriptNetwork, commonsense: Commonsense, judgements: Path, nlp: Language
) -> int:
    """Logistic regression on judged predictions. Returns how many the store still offers."""
    judged: dict[str, dict[tuple[Relation, str], bool]] = defaultdict(dict)
    for story, relation, sentence, plausible in read_judgements(judgements):
        judged[story][relation, sentence] = plausible
    retriever, tails = Retriever(network, commonsense), commonsense.store.contents.tails
    evidence, labels = [], []
    for told, known in zip(read_sentences(judged, nlp), judged.values(), strict=True):
        [found] = retriever.candidates([[told]], sorted({relation for relation, _ in known}))
        for relation, candidates in found.items():
            for candidate in candidates:
                play = candidate.cast.play(tails[candidate.tail])
                if play and (relation, play[1]) in known:
                    evidence.append(candidate.evidence)
                    labels.append(float(known[relation, play[1]]))
    prior, weights = (
        torch.tensor([_PRIOR.get(n, 0.0) for n in EVIDENCE]),
        commonsense.mixer.confidence,
    )
    weights.data.copy_(prior)

    def loss() -> Tensor:
        logits = torch.tensor(evidence) @ weights
        error = F.binary_cross_entropy_with_logits(logits, torch.tensor(labels), reduction="sum")
        return error + _PULL * (weights - prior)[1:].square().sum()

    if labels:
        _minimise([weights], loss)
    return len(labels)


def _choices(pairs: Sequence[Pair], size: int) -> Iterator[tuple[Relation, str, str, str]]:
    """Some pairs of e-CARE and as many of the others, each with a wrong tail."""
    rng = random.Random(0)
    for is_ecare in (True, False):
        some = [p for p in pairs if (p.source == "ecare") == is_ecare and p.source != "corpus"]
        for pair in rng.sample(some, min(size, len(some))):
            yield pair.relation, pair.head, pair.tail, pair.negative or rng.choice(some).tail


def _fit_choices(examples: Sequence[Tensor]) -> Tensor:
    """The weights under which each example's first row scores highest."""
    weights = torch.zeros(examples[0].shape[1])
    by_size = defaultdict(list)
    for example in examples:
        by_size[len(example)].append(example)
    stacks = [torch.stack(some) for some in by_size.values()]

    def loss() -> Tensor:
        errors = torch.cat([-(stack @ weights).log_softmax(1)[:, 0] for stack in stacks])
        return errors.mean() + 1e-3 * weights.square().sum()

    _minimise([weights], loss)
    return weights.detach()


@torch.enable_grad()
def _minimise(weights: Sequence[Tensor], loss: Callable[[], Tensor]) -> None:
    optimizer = torch.optim.LBFGS(
        [weight.requires_grad_() for weight in weights], max_iter=100, line_search_fn="strong_wolfe"
    )

    def closure() -> Tensor:
        optimizer.zero_grad()
        (value := loss()).backward()
        return value

    optimizer.step(closure)
    for weight in weights:
        weight.requires_grad_(False)
