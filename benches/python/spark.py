"""Times tagsift.spark and the steps of its job on one core, on small and large archives.

    TAGSIFT_PAGES=FOLDER python -m benches.python.spark [COPIES]

The large archive holds the pages COPIES times. Rates are of HTML, after a run to warm up.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import SparkSession

import tagsift.spark
from benches.python.calls import SNIPPET, write_archive
from benches.python.timing import pages
from examples.spark_job import host_links

SMALL_ARCHIVES = 10


def seconds(run: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    run(*arguments)
    return time.perf_counter() - start


def steps(spark: SparkSession, archives: Path) -> dict[str, float]:
    records, output = tagsift.spark.read_warc(spark, archives), f"{archives}.out"
    times = {"read": seconds(records.write.format("noop").mode("overwrite").save)}
    times["read, write Parquet"] = seconds(records.write.parquet, f"{output}/pages")
    links = host_links(spark.read.schema(records.schema).parquet(f"{output}/pages"))
    times["host links"] = seconds(links.write.parquet, f"{output}/host_links")
    times["whole job"] = times["read, write Parquet"] + times["host links"]
    return times


def main(folder: Path, copies: int) -> None:
    documents = pages()
    size = write_archive(folder / "warm", documents, 1) * copies
    (folder / "large").write_bytes((folder / "warm").read_bytes() * copies)
    (folder / "small").mkdir()
    for number in range(SMALL_ARCHIVES):
        write_archive(folder / f"small/{number}.warc.gz", [SNIPPET], 1)

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with builder.config("spark.ui.showConsoleProgress", "false").getOrCreate() as spark:
        steps(spark, folder / "warm")
        large, small = steps(spark, folder / "large"), steps(spark, folder / "small")
    print(f"{'':22}{f'{size / 1e6:.0f} MB, MB/s':>14}{'tiny, ms an archive':>22}")
    for step, taken in large.items():
        print(f"{step:22}{size / 1e6 / taken:14.0f}{small[step] * 1e3 / SMALL_ARCHIVES:22.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 10)
