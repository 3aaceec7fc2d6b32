"""The pieces of a pass over files, which this process or a helper works on."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from scenewright.core.errors import Refused
from scenewright.project.store.source import DiskSource

T = TypeVar("T")

_BATCH_BYTES = 400_000
BYTES_PER_FILE = 1000  # Opening a file takes about as long as working on so many bytes.


class Batch(NamedTuple):
    """Some files of one folder, and for each fact of a pass the names of those that are due."""

    folder: str
    location: str
    sizes: dict[str, int]
    due: list[set[str]]


_Reader = tuple[Callable[[str, bytes], Any], bool]
BatchResult = tuple[list[dict[str, Any]], dict[str, Refused]]


def read_batch(disk: DiskSource, readers: Sequence[_Reader], batch: Batch) -> BatchResult:
    """Each fact's values by path, and the errors by name. A file is read once for all facts."""
    values: list[dict[str, Any]] = [{} for _ in readers]
    errors = {}
    facts = list(zip(readers, batch.due, values, strict=True))
    folder, location, sizes, _ = batch
    for name, size in sizes.items():
        path = f"{folder}/{name}"
        data = None
        try:
            for (read, whole_binary), names, found in facts:
                if name not in names:
                    continue
                if data is None or (whole_binary and len(data) < size):
                    data = disk.read(f"{location}/{name}", whole_binary=whole_binary, size=size)
                if data is not None and (value := read(path, data)) is not None:
                    found[path] = value
        except Refused as error:
            errors[name] = error
    return values, errors


def runs_of(names: list[str], size_of: Callable[[str], int]) -> Iterator[tuple[list[str], int]]:
    """The names in runs that are quick to work on, each with its size."""
    size = sum(map(size_of, names)) + BYTES_PER_FILE * len(names)
    if size > _BATCH_BYTES and len(names) > 1:
        yield from runs_of(names[: len(names) // 2], size_of)
        yield from runs_of(names[len(names) // 2 :], size_of)
    elif names:
        yield names, size


def attempt(work: Callable[[str], T | None], path: str) -> T | Refused | None:
    try:
        return work(path)
    except Refused as error:
        return error
