"""PostgreSQL's tests skip where it is absent, which a reader must see and CI must not pass."""

import os
import subprocess
import sys

import pytest

from tests.support.checkout import ROOT

pytestmark = pytest.mark.slow

SKIPPING = """
import pytest

@pytest.mark.parametrize("number", range(2))
def test(number):
    pytest.skip("absent")
"""


def run_skipping_tests(folder, is_required):
    (folder / "test_module.py").write_text("import pytest\npytest.importorskip('no', reason='no')")
    (folder / "test_single.py").write_text(SKIPPING)
    options = ["-q", "-p", "tests.conftest", "--continue-on-collection-errors"]
    required = {"CUTCARD_REQUIRE_ALL_TESTS": "1" if is_required else ""}
    return subprocess.run(
        [sys.executable, "-m", "pytest", *options, "--rootdir", folder, folder],
        cwd=ROOT,
        env=os.environ | required | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )


def test_any_skip_fails_when_all_tests_are_required(tmp_path):
    done = run_skipping_tests(tmp_path, is_required=True)
    assert done.returncode == 1
    assert "2 failed, 1 error" in done.stdout
    assert "absent, but CUTCARD_REQUIRE_ALL_TESTS is set" in done.stdout


def test_otherwise_each_cause_gets_one_line(tmp_path):
    done = run_skipping_tests(tmp_path, is_required=False)
    assert done.returncode == 0
    assert done.stdout.splitlines()[-3:-1] == ["2 tests: absent", "1 whole file: no"]
