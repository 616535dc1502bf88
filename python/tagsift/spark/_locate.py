"""From paths, URIs, folders and globs to the files that they name."""

import errno
import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from pyarrow.fs import FileSelector, FileSystem, FileType, LocalFileSystem

URI = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]+)://([^/]*)/?")
# Finds `KEY:SECRET@`, in which the secret may hold `/`. Digits and a slash after the colon are
# taken for a port, except in an S3 URI, where a bucket has none.
CREDENTIALS = re.compile(
    r"(?:(?<=s3://)|(?<=s3a://)|(?<=://)(?![^/:]*:\d+/))([^/:\[]*:[^@]*(?:@[^/@]*(?=@))*)@"
)
# A `?` starts a query only before `NAME=`. Any other is a wildcard.
QUERY = re.compile(r"\?\w+=.*")
ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})+")
WILDCARD = re.compile(r"[*?[]")
IN_A_FOLDER = [["**", f"*.warc{ending}"] for ending in ("", ".gz", ".zst")]


class Location(NamedTuple):
    """A file. `source` is its name as the caller would write it, less credentials and query."""

    source: str
    filesystem: FileSystem
    path: str


def locate(names: Iterable[str], filesystem: FileSystem | None) -> list[Location]:
    """Each file once. Plain remote names cost no request, since there may be 100,000 of them."""
    # Connecting may take a request, so it is done once for each bucket.
    connect = cache(_connect)
    found: dict[str, Location] = {}
    for name in names:
        is_uri = filesystem is None and bool(URI.match(name))
        files = list(_expand(_resolve(name, filesystem, connect), is_uri)) if name else []
        if not files:
            raise FileNotFoundError(errno.ENOENT, "no archive matches", _shown(name))
        found.update((file.source, file) for file in files)
    return list(found.values())


def _shown(name: str) -> str:
    """`name` without the `KEY:SECRET@` and the query of a URI, for records and messages."""
    return CREDENTIALS.sub("", _split_query(name)[0], count=1)


def _split_query(name: str) -> tuple[str, str]:
    query = QUERY.search(name) if URI.match(name) else None
    return (name[: query.start()], query[0]) if query else (name, "")


def _connect(uri: str) -> tuple[FileSystem, str]:
    try:
        filesystem, root = FileSystem.from_uri(uri)
    except (ValueError, OSError) as error:
        if not (secret := CREDENTIALS.search(uri)):
            raise
        kind = OSError if isinstance(error, OSError) else ValueError
        failure = kind(str(error).replace(secret[0], ""))
    else:
        return filesystem, root
    # Raised here, it does not carry the first error, which quotes the URI.
    raise failure


def _resolve(
    name: str, filesystem: FileSystem | None, connect: Callable[[str], tuple[FileSystem, str]]
) -> Location:
    if filesystem is not None:
        return Location(_shown(name), filesystem, _shown(name))
    bare, query = _split_query(name)
    escaped = CREDENTIALS.sub(lambda found: f"{quote(found[1], safe=':%')}@", bare, count=1)
    if uri := URI.match(escaped):
        scheme = {"s3a": "s3"}.get(uri[1], uri[1])
        filesystem, root = connect(f"{scheme}://{uri[2]}/{query}")
        path = unquote(escaped[uri.end() :])
        return Location(_shown(name), filesystem, f"{root.rstrip('/')}/{path}")
    # Executors have other working directories.
    return Location(name, LocalFileSystem(), os.path.join(os.getcwd(), name))


def _expand(named: Location, is_uri: bool) -> Iterator[Location]:
    source, filesystem, path = named
    is_local = isinstance(filesystem, LocalFileSystem)
    if source.endswith("/") or (is_local and os.path.isdir(path)):
        tail, patterns = "", IN_A_FOLDER
    elif is_local and os.path.exists(path):
        yield named
        return
    elif wildcard := WILDCARD.search(source):
        tail = source[source.rfind("/", 0, wildcard.start()) + 1 :]
        # An escape in a URI stands for its character, and is never a wildcard.
        pattern = ESCAPES.sub(lambda found: glob.escape(unquote(found[0])), tail)
        patterns = [(pattern if is_uri else tail).split("/")]
    else:
        yield from [] if is_local else [named]
        return
    shown = _as_folder(source.removesuffix(tail))
    folder = _as_folder(path.removesuffix(unquote(tail) if is_uri else tail))
    for below in sorted(_match(filesystem, folder, patterns)):
        yield Location(shown + below, filesystem, folder + below)


def _as_folder(path: str) -> str:
    return path if not path or path.endswith("/") else f"{path}/"


def _match(filesystem: FileSystem, folder: str, patterns: list[list[str]]) -> Iterator[str]:
    """The files below `folder` that fit a pattern. Only folders that could hold one are listed."""
    patterns = patterns + [rest for first, *rest in patterns if first == "**" and rest]
    for entry in filesystem.get_file_info(FileSelector(folder, allow_not_found=True)):
        name = entry.base_name
        fitting = [
            (first, rest)
            for first, *rest in patterns
            if fnmatchcase(name, first) and name.startswith(".") <= first.startswith(".")
        ]
        if entry.type != FileType.Directory:
            yield from [name] if any(not rest for _, rest in fitting) else []
            continue
        deeper = {(first, *rest) if first == "**" else tuple(rest) for first, rest in fitting}
        deeper.discard(())
        if deeper:
            inside = _match(filesystem, f"{folder}{name}/", [list(parts) for parts in deeper])
            yield from (f"{name}/{below}" for below in inside)
