"""Fits the weights of words: logistic regressions, as `lexicon.rs` sums them."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from corpus import Page
from scipy import sparse
from sklearn.linear_model import LogisticRegression

SCALE = 32
#: A word that fewer sites use gets no weight, so that no site has a rule of its own.
FEWEST_SITES = 4
#: For the names of all ancestors, those of near ones, and the text's first words.
INVERSE_PENALTIES = (1.0, 2.0, 3.0)
#: The types of page in each genre.
GENRES = (("article", "documentation"), ("forum",), ("product",), ("collection", "listing"))
GENRE_INVERSE_PENALTY = 5.0


class Words:
    """What each word counts for in each block, and in each page."""

    def __init__(self, pages: Sequence[Page], answers: Iterable[Any]) -> None:
        """`answers` are those to the job `words`."""
        columns: dict[int, int] = {}
        names, openings, lineages, vocabularies, hints, page_of = [], [], [], [], [], []
        for number, (blocks, elements, hinted) in enumerate(answers):
            first = len(names)
            names += [spread(stems, columns) for stems, _ in elements]
            for _, opening, element in blocks:
                openings.append(spread(opening, columns))
                lineages.append([(first + index, share) for index, share in elements[element][1]])
            holders = {index for lineage in lineages[len(page_of) :] for index, _ in lineage}
            vocabulary = {column for index in holders for column, _ in names[index]}
            vocabularies.append([(column, 1.0) for column in sorted(vocabulary)])
            hints.append([(columns.setdefault(stem, len(columns)), it) for stem, it in hinted])
            page_of += [number] * len(blocks)
        near, named = matrix(lineages, len(names)), matrix(names, len(columns))
        self.stems = np.array(list(columns), np.uint64)
        self.blocks = [near.sign() @ named, near @ named, matrix(openings, len(columns))]
        self.vocabularies = matrix(vocabularies, len(columns))
        self.hints = matrix(hints, len(columns))
        self.page_of = np.array(page_of)
        self.sites = np.unique([page.site for page in pages], return_inverse=True)[1]
        self.types = np.array([page.truth["type"] for page in pages])

    def fit(self, labels: np.ndarray, weights: np.ndarray) -> tuple[bytes, ...]:
        """The entries of a model file, from the blocks that have a weight and from their pages."""
        rows = np.flatnonzero(weights)
        fitted, commonness = np.zeros((len(self.stems), 7)), np.zeros(len(self.stems))
        for index, penalty in enumerate(INVERSE_PENALTIES):
            counts = self.blocks[index][rows]
            sites = count_sites(counts, self.sites[self.page_of[rows]])
            known = np.flatnonzero(sites >= FEWEST_SITES)
            fitted[known, index] = regress(
                counts[:, known], labels[rows] > 0.5, weights[rows], penalty
            )
            commonness += sites

        pages = np.unique(self.page_of[rows])
        names, hints = self.vocabularies[pages], self.hints[pages]
        sites = count_sites(names + hints, self.sites[pages])
        known = np.flatnonzero(sites >= FEWEST_SITES)
        scales = sparse.diags_array((names[:, known].sum(axis=1) + 1) ** -0.5)
        counts = scales @ names[:, known] + hints[:, known]
        for index, types in enumerate(GENRES, 3):
            is_of_genre = np.isin(self.types[pages], types)
            fitted[known, index] = regress(counts, is_of_genre, None, GENRE_INVERSE_PENALTY)

        rounded = np.clip(np.round(fitted * SCALE), -127, 127).astype(int)
        # The commonest come last, and so win a slot that two words want.
        order = np.lexsort((self.stems, commonness + sites))
        order = order[rounded[order].any(axis=1)]
        return tuple(struct.pack("<Q7b", self.stems[word], *rounded[word]) for word in order)


def count_sites(counts: sparse.csr_array, sites: np.ndarray) -> np.ndarray:
    """How many sites use each word, given the site of each row."""
    by_site = sparse.csr_array((np.ones(len(sites)), (sites, np.arange(len(sites)))))
    return (by_site @ counts).sign().sum(axis=0)


def regress(
    counts: sparse.csr_array, labels: np.ndarray, weights: np.ndarray | None, inverse_penalty: float
) -> np.ndarray:
    regression = LogisticRegression(C=inverse_penalty, tol=1e-4, solver="newton-cg")
    return regression.fit(counts, labels, weights).coef_[0]


def without_text(entry: bytes) -> bytes:
    """An entry whose word counts for nothing in a block's text."""
    return entry[:10] + b"\0" + entry[11:]


def spread(stems: list[int], columns: dict[int, int]) -> list[tuple[int, float]]:
    """Each word's column and its count, over the root of the number of words."""
    counts = Counter(columns.setdefault(stem, len(columns)) for stem in stems)
    return [(column, count / len(stems) ** 0.5) for column, count in counts.items()]


def matrix(rows: list[list[tuple[int, float]]], width: int) -> sparse.csr_array:
    columns = np.fromiter((column for row in rows for column, _ in row), np.int32)
    values = np.fromiter((value for row in rows for _, value in row), float)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((values, columns, starts), shape=(len(rows), width))
