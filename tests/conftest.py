import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("CHORDWISE_DATA", ROOT.parent / "shared" / "data"))

# Seeded by default. `pytest --hypothesis-profile=thorough` explores new examples for longer.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=2000
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public models and graphs; tests that need it are skipped without it."""
    if not DATA.is_dir():
        pytest.skip("no public data; set CHORDWISE_DATA")
    return DATA


@pytest.fixture(scope="session")
def greenhouse():
    return ROOT / "examples" / "greenhouse.bif"


@pytest.fixture
def file_with(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
