"""Install as a user would, outside the checkout. The dependencies are this environment's."""

import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from tests.support.system import ROOT, need, running


@pytest.fixture
def source(tmp_path):
    """A clean copy, so that the build leaves nothing in the checkout."""
    copy = tmp_path / "source"
    shutil.copytree(ROOT / "lifeled", copy / "lifeled", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_wheel(source):
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return next((source / "dist").iterdir())


def as_git_url(source):
    git = (need("git", "git"), "-c", "user.name=lifeled", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "-m", "lifeled"]):
        call(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_installed_copy_runs(package, source, tmp_path):
    target = tmp_path / "installed"
    offline = ("--no-deps", "--no-index", "--no-build-isolation")
    call(sys.executable, "-m", "pip", "install", *offline, "--target", target, package(source))
    shipped = {path.relative_to(source) for path in (source / "lifeled").rglob("*") if path.is_file()}
    for_checks_only = {"biome.json", "tsconfig.json", "types.d.ts"}
    assert {path.name for path in shipped if not (target / path).exists()} == for_checks_only
    shutil.rmtree(source)

    program, options = (
        target / "bin" / "lifeled",
        {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}},
    )
    assert str(target) in call(sys.executable, "-c", "import lifeled; print(lifeled.__file__)", **options)
    call(program, "simulate", "--seconds", 10, "--gif", "demo.gif", **options)
    with Image.open(tmp_path / "demo.gif") as film:
        assert film.n_frames > 100
    with running(program=[program], stdout=subprocess.PIPE, **options) as process:
        assert any(line.startswith("generation") for line in process.stdout)
    assert process.returncode == 0
