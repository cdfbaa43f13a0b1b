"""What is imported is declared, and no test or benchmark imports a test."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.support.checkout import ROOT

pytestmark = pytest.mark.slow

OURS = ("audit", "engine", "paytables", "rng")


def imports_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports_under(*folders):
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    return {name for path in paths for name in imports_in(path.read_bytes())}


def undeclared(imports):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = {
        re.match(r"[\w-]+", each)[0].replace("-", "_")
        for each in (*project["dependencies"], *extras["cluster"], *extras["postgres"])
    }
    packages = {name.partition(".")[0] for name in imports} - {*OURS, *sys.stdlib_module_names}
    providers = packages_distributions()
    return {
        package
        for package in packages
        if declared.isdisjoint(
            name.lower().replace("-", "_") for name in providers.get(package, [package])
        )
    }


def of_tests(imports):
    return {name for name in imports if re.match(r"tests\..*\b(test_|conftest)", name)}


def test_every_library_that_the_source_imports_is_declared():
    assert undeclared(imports_under(*OURS)) == set()


def test_nothing_imports_a_test():
    assert of_tests(imports_under("tests", "benchmarks")) == set()


def test_both_faults_are_caught():
    assert undeclared(imports_in("import os, numpy\nfrom anyio import run")) == {"anyio"}
    assert of_tests(imports_in("from tests.rng import test_drbg"))
