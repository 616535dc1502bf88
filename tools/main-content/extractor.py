"""Runs the Rust code, which alone computes blocks and features, and writes its model files."""

import functools
import json
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from corpus import Page


@dataclass(frozen=True)
class Model:
    """The parts of a model file, as `model.rs` reads them."""

    words: tuple[bytes, ...]
    first: tuple[bytes, ...] = ()
    second: tuple[bytes, ...] = ()

    def file(self) -> bytes:
        counts = struct.pack("<3I", len(self.words), len(self.first), len(self.second))
        return b"".join((counts, *self.words, *self.first, *self.second))


@functools.cache
def program() -> str:
    command = ["cargo", "build", "--quiet", "--release", "--message-format=json-render-diagnostics"]
    built = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, built.stdout.splitlines())
    return next(message["executable"] for message in messages if message.get("executable"))


def run(job: str, pages: Sequence[Page], models: Sequence[Model] = ()) -> BytesIO:
    """The program's output. `models` has one for each page, if the job needs them."""
    numbers = {id(model): model for model in models}
    order = list(numbers)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as listed:
        paths = [Path(folder, str(number)) for number in numbers]
        for path, model in zip(paths, numbers.values(), strict=True):
            path.write_bytes(model.file())
        for index, page in enumerate(pages):
            number = order.index(id(models[index])) if models else 0
            listed.writelines((f"{len(page.html)} {number}\n".encode(), page.html))
        listed.seek(0)
        return BytesIO(subprocess.check_output([program(), job, *paths], stdin=listed))


def answers(job: str, pages: Sequence[Page], models: Sequence[Model] = ()) -> Iterator[Any]:
    return map(json.loads, run(job, pages, models))


def features(pages: Sequence[Page], models: Sequence[Model]) -> tuple[list[str], np.ndarray]:
    """The features' names, and a row of them for each block of each page."""
    output, names, tables = run("features", pages, models), [], []
    while line := output.readline():
        names, rows = json.loads(line)
        columns = np.frombuffer(output.read(len(names) * rows), np.uint8)
        tables.append(columns.reshape(len(names), rows).T)
    return names, np.concatenate(tables)
