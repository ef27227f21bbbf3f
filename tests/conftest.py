import gc
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import settings
from threadpoolctl import threadpool_limits

import spacy_scripts

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

# The tests' matrices are tiny, and on a busy machine threads mostly wait for each other.
torch.set_num_threads(1)
threadpool_limits(1)

ROOT = Path(__file__).parent.parent


def pytest_collection_modifyitems(items):
    """The slowest files start first, so that no worker waits for one at the end."""
    slowest = ("test_ray.py", "test_processes.py", "test_sources.py", "test_training.py")
    items.sort(key=lambda item: item.path.name not in slowest)
    # The collector need not walk through all that was imported, again and again.
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session", autouse=True)
def _extensions():
    spacy_scripts.register_extensions()


@pytest.fixture(scope="session")
def host():
    """en_core_web_sm as it comes. Tests share it, so they add nothing to it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def gold():
    """The folder of labelled data."""
    for folder in (ROOT / "assets" / "gold", ROOT.parent / "shared" / "gold"):
        if folder.is_dir():
            return folder
    pytest.skip("the gold data is absent: see `spacy project assets --extra`")
