"""The training loop, on a plain PyTorch module, and the weights file."""

from functools import partial

import pytest
import torch

from spacy_scripts.errors import InputError
from spacy_scripts.models.optimizers import adamw
from spacy_scripts.training.fit import Schedule, fit, shuffled
from spacy_scripts.weights import pack, unpack

POINTS = [(x / 10, 3 * x / 10 + 1) for x in range(-10, 10)]


def line():
    torch.manual_seed(0)
    return torch.nn.Sequential(torch.nn.Linear(1, 1))


def train(module, schedule, points=POINTS, fail_after=None, **options):
    steps = iter(range(fail_after or schedule.max_steps))

    def loss(batch):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        x, y = torch.tensor(batch).T
        return (module(x[:, None])[:, 0] - y + torch.randn(len(y)) / 100).square().mean()

    return fit(module, partial(shuffled, points, 6), loss, schedule, learn_rate=0.2, **options)


def values(module):
    return [weight.item() for weight in module.parameters()]


def test_it_fits_a_line():
    train(module := line(), Schedule(max_steps=100))
    assert values(module) == pytest.approx([3, 1], abs=0.05)
    assert not module.training


def test_a_resumed_training_ends_with_the_same_weights(tmp_path):
    schedule, file = Schedule(max_steps=15, checkpoint_steps=3), tmp_path / "checkpoint"
    train(whole := line(), schedule)
    with pytest.raises(KeyboardInterrupt):
        train(line(), schedule, fail_after=7, checkpoint=file)
    train(resumed := line(), schedule, fail_after=9, checkpoint=file)
    assert values(resumed) == values(whole)


def test_it_stops_early_and_keeps_the_best_weights():
    module, seen, scores = line(), [], iter([0.1, 0.9, 0.2, 0.3])

    def score():
        seen.append(values(module))
        return next(scores)

    progress = train(module, Schedule(max_steps=99, eval_frequency=2, patience=4), score=score)
    assert (progress.step, progress.best_step) == (8, 4)
    assert values(module) == seen[1] != seen[-1]


def test_weights_can_have_their_own_rate():
    module = line()
    slope, bias = values(module)
    train(module, Schedule(max_steps=5), optimizers=adamw(module, factors={"0.bias": 0.0}))
    assert values(module)[0] != slope and values(module)[1] == bias


def test_no_examples():
    with pytest.raises(InputError, match="corpus is empty"):
        train(line(), Schedule(max_steps=5), points=[])


def test_a_weights_file_keeps_each_tensors_type():
    types = (torch.int8, torch.uint8, torch.float16, torch.float32)
    state = {str(dtype): torch.arange(5, dtype=dtype) for dtype in types}
    data = pack(state, {"version": 1, "config": {}})
    tensors, _ = unpack(data, "it", what="a test", key="config", version=1)
    torch.testing.assert_close(tensors, state)
