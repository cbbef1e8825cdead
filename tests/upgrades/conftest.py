import pickle

import pytest


@pytest.fixture(params=["0.1.0"])
def released(request, fixtures):
    """What a user stored with one release. `fixtures/released/make.py` made it."""
    return fixtures / "released" / request.param


@pytest.fixture
def unpickle(released):
    return lambda name: pickle.loads((released / "pickles" / f"{name}.pickle").read_bytes())
