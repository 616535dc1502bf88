"""Skips and damage, on their way from the executors to the driver."""

import logging
from collections import Counter
from typing import NamedTuple, cast

from pyspark import TaskContext
from pyspark.accumulators import Accumulator, AccumulatorParam
from pyspark.sql import SparkSession

from tagsift import ArchiveError, Counts

PROBLEMS_KEPT = 100
"""For each archive, so that a ruined one cannot flood the driver. The counts cover them all."""

NUMBERS = ("pages", "truncated", "html_bytes", "input_bytes", "damaged", "refused")

log = logging.getLogger("tagsift.spark")


class Outcome(NamedTuple):
    counts: Counts
    problems: list[ArchiveError]


Outcomes = dict[str, Outcome]


class BySource(AccumulatorParam[Outcomes]):
    """Keeps one outcome for each archive, so that a task that runs twice counts once."""

    def zero(self, value: Outcomes) -> Outcomes:
        return {}

    def addInPlace(self, value1: Outcomes, value2: Outcomes) -> Outcomes:  # noqa: N802
        on_driver = TaskContext.get() is None
        for source, outcome in value2.items():
            if on_driver and source not in value1:
                for problem in outcome.problems:
                    log.warning("%s", problem)
            value1[source] = outcome
        return value1


class Report:
    """What the tasks of `read_warc` have read, skipped and lost. An action fills it."""

    def __init__(self, spark: SparkSession) -> None:
        self._outcomes: Accumulator[Outcomes] = spark.sparkContext.accumulator({}, BySource())

    @property
    def archives(self) -> dict[str, Counts]:
        """The counts of each archive that has been read to its end."""
        return {source: outcome.counts for source, outcome in sorted(self._outcomes.value.items())}

    @property
    def counts(self) -> Counts:
        """The sum of those counts."""
        archives = self.archives.values()
        skipped: Counter[str] = Counter()
        for counts in archives:
            skipped.update(counts["skipped"])
        sums = {key: sum(cast(dict[str, int], one)[key] for one in archives) for key in NUMBERS}
        return cast(Counts, {**sums, "skipped": dict(skipped)})

    @property
    def problems(self) -> list[ArchiveError]:
        """What was damaged or refused: the first 100 problems of each archive."""
        outcomes = sorted(self._outcomes.value.items())
        return [problem for _, outcome in outcomes for problem in outcome.problems]

    def _add(self, source: str, outcome: Outcome) -> None:
        self._outcomes.add({source: outcome})
