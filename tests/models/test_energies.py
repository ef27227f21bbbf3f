"""Each batched energy against its formula for one triplet."""

import pytest
import torch

from spacy_scripts.models import registry

WIDTH, N_RELATIONS = 6, 3


def trans_e(energy, h, t, r):
    return (h + energy.relations[r] - t).abs().pow(energy.p).sum()


def trans_r(energy, h, t, r):
    matrix, p = energy.matrices[r], energy.translate.p
    return (h @ matrix + energy.translate.relations[r] - t @ matrix).abs().pow(p).sum()


def bilinear(energy, h, t, r):
    matrix = torch.eye(WIDTH) + energy.matrices[r] + energy.shared
    return -(h @ matrix @ t + energy.head_bias[r] @ h + energy.tail_bias[r] @ t) / (4 * WIDTH**0.5)


ENERGIES = {
    "TransE-L1": (registry.trans_e(p=1), trans_e),
    "TransE-L2": (registry.trans_e(p=2), trans_e),
    "TransE-L3": (registry.trans_e(p=3), trans_e),
    "TransR-L1": (registry.trans_r(4, p=1), trans_r),
    "TransR-L2": (registry.trans_r(9, p=2), trans_r),
    "Bilinear": (registry.bilinear(), bilinear),
}


@pytest.mark.parametrize("name", ENERGIES)
class TestEnergy:
    @pytest.fixture
    def energy(self, name):
        """With random weights, since zeros and identities would hide a missing term."""
        torch.manual_seed(0)
        energy = ENERGIES[name][0](WIDTH, N_RELATIONS)
        for parameter in energy.parameters():
            torch.nn.init.normal_(parameter)
        return energy

    @pytest.mark.parametrize("shape", [(1, 1), (2, 5), (5, 2)])
    def test_each_entry_is_the_formula(self, name, energy, shape):
        heads, tails = (torch.randn(count, WIDTH) for count in shape)
        formula = ENERGIES[name][1]
        for r in range(N_RELATIONS):
            expected = [torch.stack([formula(energy, h, t, r) for t in tails]) for h in heads]
            torch.testing.assert_close(
                energy(heads, tails, r), torch.stack(expected), rtol=1e-4, atol=1e-4
            )

    def test_the_gradient_is_the_formulas(self, name, energy):
        h, t = torch.randn(2, WIDTH).unbind()
        inputs = [h.requires_grad_(), t.requires_grad_(), *energy.parameters()]
        ours, expected = (
            torch.autograd.grad(value, inputs, materialize_grads=True)
            for value in (energy(h[None], t[None], 1).sum(), ENERGIES[name][1](energy, h, t, 1))
        )
        torch.testing.assert_close(ours, expected, rtol=1e-4, atol=1e-4)

    def test_direction_and_relation_matter(self, energy):
        a, b = torch.randn(2, 1, WIDTH)
        assert len({energy(*triplet).item() for triplet in [(a, b, 0), (b, a, 0), (a, b, 1)]}) == 3


@pytest.mark.parametrize("name", [name for name in ENERGIES if name.startswith("Trans")])
def test_chosen_pairs_have_the_energies_of_the_matrix(name):
    torch.manual_seed(0)
    energy = ENERGIES[name][0](WIDTH, N_RELATIONS)
    heads, tails, cells = torch.randn(3, WIDTH), torch.randn(4, WIDTH), torch.randint(3, (2, 7))
    expected = energy(heads, tails, 1)[cells[0], cells[1]]
    torch.testing.assert_close(energy.pairs(heads, tails, 1, cells), expected)
