"""Turns WARC archives into Parquet, and counts the links from host to host.

    spark-submit examples/spark_job.py --output out 'crawl/*.warc.gz'

It writes out/pages, a row a page, and out/host_links, with the columns source_host, target_host and
links. As with `tagsift extract`, the exit status is 1 if some input was damaged or refused.
"""

import argparse
import json
import sys
from pathlib import Path

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql

import tagsift.spark

# Spark's parse_url rejects URLs that browsers accept, such as those with `|` in the query.
HOST = r"^(?i:https?)://(?:[^/?#]*@)?(\[[^\]]*\]|[^/?#:]*)"


def host(url: str) -> Column:
    return sql.lower(sql.regexp_extract(url, HOST, 1))


def host_links(pages: DataFrame) -> DataFrame:
    links = pages.select(host("url").alias("source_host"), sql.col("links.url").alias("urls"))
    links = links.select("source_host", sql.explode("urls").alias("url"))
    hosts = links.select("source_host", host("url").alias("target_host"))
    counts = hosts.groupBy("source_host", "target_host").agg(sql.count("*").alias("links"))
    return counts.where("source_host != '' and target_host != ''")


def main() -> int:
    parser = argparse.ArgumentParser(description="WARC archives to Parquet and host links")
    parser.add_argument("archives", nargs="*", help="files, folders or globs, as paths or URIs")
    parser.add_argument("--list", type=Path, help="a local file that names archives, one a line")
    parser.add_argument("--output", required=True, help="a new folder that Spark can write")
    parser.add_argument(
        "--fields", help="the fields to keep besides url and links; default: id to resources"
    )
    arguments = parser.parse_args()
    listed = arguments.list.read_text(encoding="utf-8").splitlines() if arguments.list else []
    archives = [*arguments.archives, *filter(None, listed)]
    if not archives:
        parser.error("name some archives")
    fields = arguments.fields and f"url,links,{arguments.fields}"

    with SparkSession.builder.appName("tagsift").getOrCreate() as spark:
        report = tagsift.spark.Report(spark)
        pages = tagsift.spark.read_warc(spark, archives, fields=fields, report=report)
        pages.write.parquet(f"{arguments.output}/pages")
        # From the Parquet, so that the archives are not read twice.
        written = spark.read.schema(pages.schema).parquet(f"{arguments.output}/pages")
        host_links(written).write.parquet(f"{arguments.output}/host_links")
        print(json.dumps(report.counts))
        return 1 if report.problems else 0


if __name__ == "__main__":
    sys.exit(main())
