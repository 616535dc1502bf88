"""Spark's Python daemon, with a disk that fails once, megabytes into an archive.

It notes the failure in the file $FAILURE.
"""

import os

from pyspark import TaskContext, daemon

import tagsift._warc

read_file = tagsift._warc._read_file


def read_flaky_file(file):
    for number, chunk in enumerate(read_file(file)):
        if number == 3 and TaskContext.get().attemptNumber() == 0:
            with open(os.environ["FAILURE"], "a") as note:
                print("failed", file=note)
            raise OSError("the disk is gone")
        yield chunk


if __name__ == "__main__":
    tagsift._warc._read_file = read_flaky_file
    daemon.manager()
