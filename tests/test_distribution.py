"""The source distribution."""

import subprocess
import sys
import tarfile

import pytest
from conftest import ROOT


def output(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="compares with a clone")
def test_the_source_distribution_holds_the_repository(tmp_path):
    output(sys.executable, "-m", "maturin", "sdist", "--out", tmp_path)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    tracked = output("git", "ls-files").splitlines()
    # Hidden files serve git and CI.
    assert {name for name in tracked if not name.startswith(".")} - held == set()
