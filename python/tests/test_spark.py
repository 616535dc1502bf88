import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import pyarrow.parquet as pq
import pyspark
import pytest
from pyarrow.fs import LocalFileSystem, SubTreeFileSystem
from pyspark.sql import SparkSession

import tagsift.spark
from support import (
    CRAWL,
    EXAMPLES,
    SCRIPTS,
    command,
    damaged,
    need_java,
    numbered,
    python_in,
    response,
)

SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
}
ODD_LINKS = "<a href='//u:p@B.example:81/?a|b'><a href=http://[::1]/><a href=mailto:a@b.example>"


@pytest.fixture(scope="module", autouse=True)
def environment():
    need_java()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        # These JVMs live too briefly to gain from their optimising compiler.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        yield


@pytest.fixture(scope="module")
def spark():
    with SparkSession.builder.master("local[2]").config(map=SETTINGS).getOrCreate() as session:
        yield session


@pytest.fixture
def crawl(tmp_path):
    folder = tmp_path / "crawl"
    folder.mkdir()
    (folder / "tea.warc.gz").write_bytes(CRAWL.read_bytes())
    (folder / "damaged.warc.gz").write_bytes(damaged()[0])
    (folder / "odd.warc").write_bytes(response("HTTP://A.example:8080", ODD_LINKS))
    (folder / "page.warc").write_text("<!DOCTYPE html><p>No archive")
    return folder


def in_order(records):
    return sorted(records, key=lambda record: (record["source"], record["offset"]))


def test_the_job_on_executors_equals_the_command_though_a_task_fails(crawl, tmp_path):
    # Its first batches have been handed to Spark when the disk fails.
    (crawl / "large.warc").write_bytes(b"".join(numbered(25_000)))
    (crawl / "page.warc").unlink()
    failure, output = tmp_path / "failure", tmp_path / "output"
    settings = SETTINGS | {
        "spark.python.daemon.module": "flaky_daemon",
        "spark.executorEnv.PYTHONPATH": Path(__file__).parent,
        "spark.executorEnv.FAILURE": failure,
    }
    done = subprocess.run(
        [
            *[SCRIPTS / "spark-submit", "--master", "local-cluster[2,1,1024]"],
            *(f"--conf={key}={value}" for key, value in settings.items()),
            *[EXAMPLES / "spark_job.py", "--output", output, f"{crawl}/*.warc*"],
        ],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"SPARK_SCALA_VERSION": "2.13"},
    )
    log = done.stdout + done.stderr
    assert (output / "host_links/_SUCCESS").exists(), log
    assert failure.read_text() == "failed\n"

    expected, [problem] = command("extract", "--quiet", crawl)
    assert in_order(pq.read_table(output / "pages").to_pylist()) == in_order(expected)

    urls = ((page["url"], link["url"]) for page in expected for link in page["links"])
    hosts = Counter((urlsplit(page).hostname, urlsplit(link).hostname) for page, link in urls)
    del hosts["a.example", None]
    rows = [tuple(row.values()) for row in pq.read_table(output / "host_links").to_pylist()]
    assert {(source, target.strip("[]")): links for source, target, links in rows} == hosts

    [counts] = [json.loads(line) for line in log.splitlines() if line.startswith('{"pages"')]
    assert (counts["pages"], counts["damaged"]) == (len(expected), 1)
    assert log.count(problem) == 1
    assert done.returncode == 1


def test_skips_and_damage_reach_the_driver_once(spark, crawl, caplog):
    report = tagsift.spark.Report(spark)
    pages = tagsift.spark.read_warc(spark, crawl, fields=iter(["title"]), report=report)
    assert pages.columns == ["title"]
    assert pages.rdd.getNumPartitions() == 4
    assert pages.count() == len(pages.collect()) == report.counts["pages"] == 6
    assert report.counts["skipped"] == {"record_type": 5, "not_html": 1, "status": 1}
    assert report.archives[f"{crawl}/damaged.warc.gz"]["damaged"] == 1
    assert [(problem.kind, problem.source, problem.offset) for problem in report.problems] == [
        ("damaged", f"{crawl}/damaged.warc.gz", damaged()[1]),
        ("refused", f"{crawl}/page.warc", None),
    ]
    assert sorted(caplog.messages) == [str(problem) for problem in report.problems]


def test_another_file_system_and_no_report(spark, crawl, caplog):
    store = SubTreeFileSystem(str(crawl), LocalFileSystem())
    pages = tagsift.spark.read_warc(spark, ["dam*"], filesystem=store)
    assert [(row.source, row.title) for row in pages.collect()] == [
        ("damaged.warc.gz", "0"),
        ("damaged.warc.gz", "2"),
    ]
    assert "damaged.warc.gz: offset" in caplog.text
    with pytest.raises(Exception, match="FileNotFoundError"):
        tagsift.spark.read_warc(spark, "missing.warc", filesystem=store).count()


def test_wrong_options_fail_on_the_driver(spark):
    with pytest.raises(ValueError, match="no field"):
        tagsift.spark.read_warc(spark, CRAWL, fields="titel")


def test_the_python_in_the_docs_runs(spark, monkeypatch, capsys):
    monkeypatch.chdir(EXAMPLES.parent)
    exec(python_in("docs/spark.md"), {})
    assert "'pages': 3" in capsys.readouterr().out


def test_no_archives_give_no_rows(spark):
    assert tagsift.spark.read_warc(spark, []).collect() == []


def test_selections_and_the_other_fields_reach_the_frame(spark):
    options = {
        "fields": list(tagsift.Record.__annotations__),
        "select": {"heading": "h1", "target": "a@href"},
        "drop": "h1",
        "markdown_links": False,
    }
    rows = tagsift.spark.read_warc(spark, CRAWL, **options).collect()
    assert [row.asDict(recursive=True) for row in rows] == list(tagsift.read_warc(CRAWL, **options))
