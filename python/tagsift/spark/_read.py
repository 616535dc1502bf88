"""The DataFrame. Each archive is one task, which hands Spark the native reader's batches."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import pyarrow as pa
from pyarrow.fs import FileSystem
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

import tagsift
from tagsift.spark._locate import Location, locate
from tagsift.spark._report import PROBLEMS_KEPT, Outcome, Report

# On an object store, each read is a request.
READ_SIZE = 16 << 20

Path = str | os.PathLike[str]


def read_warc(
    spark: SparkSession,
    paths: Path | Iterable[Path],
    *,
    fields: str | Iterable[str] | None = None,
    select: Mapping[str, str] | None = None,
    keep_hidden: bool = False,
    drop: str | None = None,
    markdown_links: bool = True,
    markdown_images: bool = True,
    status: int | str = "2xx",
    encoding: str | None = None,
    max_page_size: int | None = None,
    filesystem: FileSystem | None = None,
    report: Report | None = None,
) -> DataFrame:
    """The HTML pages of WARC archives, one in each row. Each archive is read by one task.

    Damage is logged on the driver, and reading goes on after it. A file that cannot be read fails
    its task, which Spark retries. The other arguments are those of `tagsift.read_warc`.

    Args:
        paths: One or more files, folders or globs: local paths, or URIs that `pyarrow.fs` knows.
        filesystem: A `pyarrow.fs` file system to which the paths belong. It must be picklable.
        report: Collects the counts and problems.
    """
    if fields is not None and not isinstance(fields, str):
        fields = list(fields)
    read = partial(
        tagsift.read_warc,
        fields=fields,
        select=dict(select) if isinstance(select, Mapping) else select,
        keep_hidden=keep_hidden,
        drop=drop,
        markdown_links=markdown_links,
        markdown_images=markdown_images,
        status=status,
        encoding=encoding,
        max_page_size=max_page_size,
    )
    schema = from_arrow_schema(pa.schema(read(io.BytesIO())))
    names = [paths] if isinstance(paths, str | os.PathLike) else paths
    found = locate((os.fspath(name) for name in names), filesystem)
    # In the task's closure, the whole list would be sent and unpickled for every archive.
    locations = spark.sparkContext.broadcast(found)
    outcomes = report or Report(spark)

    def task(numbers: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in numbers:
            for number in batch.column(0).to_pylist():
                yield from _batches(locations.value[number], read, outcomes)

    return spark.range(len(found), numPartitions=max(len(found), 1)).mapInArrow(task, schema)


def _batches(
    location: Location, read: "partial[tagsift.Archive]", report: Report
) -> Iterator[pa.RecordBatch]:
    problems: list[tagsift.ArchiveError] = []

    def keep(problem: tagsift.ArchiveError) -> None:
        if len(problems) < PROBLEMS_KEPT:
            problems.append(problem)

    source, filesystem, path = location
    # By default pyarrow would inflate a `.gz` itself, and the records' offsets would be lost.
    with filesystem.open_input_stream(path, compression=None, buffer_size=READ_SIZE) as file:
        archive = read(file, source=source, on_problem=keep)
        yield from pa.RecordBatchReader.from_stream(archive)
    report._add(source, Outcome(archive.counts, problems))
