import pytest

from tests.formats.conftest import folder, ranks, samples, train_model  # noqa: F401


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path_factory):
    """The cache folder, which is new for each test and does not exist yet."""
    base = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("TOKENRY_CACHE", str(base))
    return base / "compiled"
