"""An sdist builds a wheel, and the wheel works in a new environment, away from the checkout.

`make test-install` runs this file, which `make test` leaves out.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

import tokenry

ROOT = Path(__file__).parents[1]
PRODUCTS = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__", "*.so")


def start(*command, cwd, **variables):
    environment = {**os.environ, "PYTHONPATH": "", **variables}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def run(*command, cwd, **variables):
    done = start(*command, cwd=cwd, **variables)
    if done.returncode and "No matching distribution" in done.stderr:
        pytest.skip(f"pip cannot fetch the dependencies: {done.stderr.strip()}")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A clean copy of the checkout, with an sdist and the wheel built from it in dist/."""
    folder = tmp_path_factory.mktemp("install")
    project = shutil.copytree(ROOT, folder / "project", ignore=PRODUCTS)
    # The last -O wins, and optimizing takes most of a build's time.
    compiler = folder / "cc"
    compiler.write_text(f'#!/bin/sh\nexec {sysconfig.get_config_var("CC")} "$@" -O0\n')
    compiler.chmod(0o755)
    run(sys.executable, "-m", "build", "--no-isolation", cwd=project, CC=str(compiler))
    return project


@pytest.fixture(scope="module")
def wheel(project):
    return next(project.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def scripts(wheel, tmp_path_factory):
    """The bin/ of an environment that holds the wheel, with no extra."""
    return install(tmp_path_factory.mktemp("environment"), wheel)


def install(folder, *packages):
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python"]
    run(*pip, "install", "--retries=1", "--no-compile", *packages, cwd=folder)
    return folder / "bin"


@pytest.fixture
def folder(tmp_path):
    """A folder with a tokenizer and some input."""
    tokenry.train(["a b"], merges=1).save(tmp_path / "tok.json")
    (tmp_path / "text.txt").write_text(" ".join(f"w{n % 7} w{n}" for n in range(200)))
    (tmp_path / "rows.parquet").write_bytes(b"PAR1")
    return tmp_path


def test_archives_hold_every_source_and_no_generated_c(project, wheel):
    source = project / "src"
    files = (path for path in source.glob("tokenry/**/*") if path.is_file())
    wanted = {path.relative_to(source).as_posix() for path in files}
    with tarfile.open(next(project.glob("dist/*.tar.gz"))) as sdist, zipfile.ZipFile(wheel) as zip:
        in_sdist, in_wheel = sdist.getnames(), zip.namelist()
    assert wanted <= {name.partition("/src/")[2] for name in in_sdist}
    assert wanted <= set(in_wheel)
    assert not [name for name in in_sdist + in_wheel if name.endswith(".c")]


def test_the_smoke_test_passes(scripts, tmp_path):
    run(scripts / "python", ROOT / "tests" / "smoke.py", cwd=tmp_path)


def test_the_wheel_workflows_tests_pass_with_only_what_it_installs(project, wheel, tmp_path):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["cibuildwheel"]
    scripts = install(tmp_path / "environment", wheel, *settings["test-requires"])
    variables = {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}", "TOKENRY_SEEDS": "0 5"}
    for command in settings["test-command"]:
        run("sh", "-c", command.format(project=project), cwd=tmp_path, **variables)


def test_the_library_and_command_give_the_references_ids(scripts, tmp_path):
    vocabulary = {"[UNK]": 0, "caf": 1, "##e": 2, "open": 3, "!": 4}
    reference = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    reference.normalizer = normalizers.BertNormalizer()
    reference.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    reference.save(str(tmp_path / "tokenizer.json"))
    text = "Café OPEN now!"
    expected = list(map(str, reference.encode(text).ids))

    program = f"import tokenry; print(*tokenry.load('tokenizer.json').encode_batch([{text!r}]).ids)"
    assert run(scripts / "python", "-c", program, cwd=tmp_path).split() == expected
    command = [scripts / "tokenry", "encode", "-t", "tokenizer.json", "--text", text]
    assert run(*command, cwd=tmp_path).split() == expected


@pytest.mark.parametrize(
    ("arguments", "packages"),
    [
        ("count -t tok.json rows.parquet", "'pyarrow>=16'"),
        ("count -t tok.json --scheduler tcp://127.0.0.1:1 text.txt", "'distributed>=2025.1'"),
        ("count -t tok.json s3://bucket/text.txt", "'fsspec[s3]'"),
        ("shard -t tok.json --no-eos text.txt -o gs://bucket/shards", "'fsspec[gcs]'"),
        ("serve -t tok.json", "'starlette>=0.40' 'uvicorn>=0.30'"),
        ("stats text.txt --html -o page.html", "'matplotlib>=3.8'"),
    ],
)
def test_a_command_says_how_to_install_what_it_lacks(scripts, folder, arguments, packages):
    done = start(scripts / "tokenry", *arguments.split(), cwd=folder)
    (message,) = done.stderr.splitlines()
    assert message.endswith(f"; run: pip install {packages}")


@pytest.mark.parametrize(
    ("call", "packages"),
    [
        ("tokenry.load('tok.json')('a', return_tensors='pt')", "torch"),
        (
            "from tokenry.adapters import transformers as t; t.from_pretrained('.')",
            "'transformers>=5,<6'",
        ),
        ("tokenry.train_boundaries('s3://bucket/a.conllu')", "'fsspec[s3]'"),
    ],
)
def test_a_call_says_how_to_install_what_it_lacks(scripts, folder, call, packages):
    done = start(scripts / "python", "-c", f"import tokenry; {call}", cwd=folder)
    message = done.stderr.splitlines()[-1]
    assert message.startswith("tokenry.errors.MissingPackageError: ")
    assert message.endswith(f"; run: pip install {packages}")
