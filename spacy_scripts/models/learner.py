"""A network in training: its objective, its optimisers and, if it has any, its peers."""

from collections.abc import Callable, Mapping, Sequence

from torch import Tensor, distributed, nn
from torch.futures import Future
from torch.nn.parallel import DistributedDataParallel

from ..annotations.story import Story
from ..weights import under
from . import optimizers
from .network import ScriptNetwork

ObjectiveFunction = Callable[[ScriptNetwork, Sequence[Story]], Tensor | None]


class Learner:
    """Takes the steps of training, in one process or in several together."""

    def __init__(
        self,
        network: ScriptNetwork,
        objective: ObjectiveFunction,
        make_optimizers: Callable[[ScriptNetwork], optimizers.Optimizers],
    ) -> None:
        self._loss = _Loss(network, objective).to(network.device)
        self._forward: nn.Module = self._loss
        self._optimizers = make_optimizers(network)

    def distribute(self) -> None:
        """From now on, average gradients with the other processes of `torch.distributed`."""
        self._loss.always = True
        # A batch that lacks a relation leaves that relation's weights unused.
        parallel = DistributedDataParallel(self._loss, find_unused_parameters=True)
        parallel.register_comm_hook(None, _average)
        self._forward = parallel

    def backward(self, stories: Sequence[Story]) -> float:
        """Add a batch's gradients, and return its loss."""
        self._loss.train()
        try:
            loss = self._forward(_Batch(stories))
        finally:
            self._loss.eval()
        if loss is None:
            return 0.0
        loss.backward()
        return float(loss.item())

    def step(self, learn_rate: float) -> None:
        """Apply the gradients, and clear them."""
        optimizers.step(self._optimizers, learn_rate)

    def state(self) -> dict[str, Tensor]:
        """All that it takes, beside the weights, to go on as if nothing had happened."""
        state = {f"sampler/{key}": value for key, value in self._loss.sampler.state_dict().items()}
        return state | optimizers.get_state(self._optimizers)

    def load_state(self, state: Mapping[str, Tensor]) -> None:
        """The reverse of `state`."""
        self._loss.sampler.load_state_dict(under(state, "sampler/"))
        optimizers.set_state(self._optimizers, state)


class _Batch:
    """Stories that DistributedDataParallel does not search for tensors."""

    def __init__(self, stories: Sequence[Story]) -> None:
        self.stories = stories


class _Loss(nn.Module):
    """The objective as one forward pass, which is what DistributedDataParallel can wrap."""

    def __init__(self, network: ScriptNetwork, objective: ObjectiveFunction) -> None:
        super().__init__()
        self.network, self.objective = network, objective
        sampler = getattr(objective, "sampler", None)
        self.sampler = sampler if isinstance(sampler, nn.Module) else nn.Module()
        self.always = False

    def forward(self, batch: _Batch) -> Tensor | None:
        loss = self.objective(self.network, batch.stories)
        if loss is None and self.always:
            # The other processes wait for this one's gradients, even if it has learned nothing.
            return 0 * self.network([("be", None, None)]).sum()
        return loss


def _average(_: object, bucket: distributed.GradBucket) -> Future[Tensor]:
    """Average gradients. Sparse ones go by way of the CPU, since NCCL cannot add them."""
    gradient, size = bucket.buffer(), distributed.get_world_size()
    if not gradient.is_sparse:
        work = distributed.all_reduce(gradient.div_(size), async_op=True)
        return work.get_future().then(lambda done: done.value()[0])
    rows = gradient.coalesce().cpu() / size
    distributed.all_reduce(rows)
    averaged: Future[Tensor] = Future()
    averaged.set_result(rows.to(gradient.device))
    return averaged
