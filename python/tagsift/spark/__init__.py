"""WARC archives as a Spark DataFrame. It needs the extra `spark`, on the driver and the executors.

>>> pages = tagsift.spark.read_warc(spark, "crawl/*.warc.gz", fields=["url", "text"])
"""

from tagsift.spark._read import read_warc
from tagsift.spark._report import Report

__all__ = ["Report", "read_warc"]
