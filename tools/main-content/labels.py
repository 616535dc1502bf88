"""From a page's label to a label and a weight for each of its blocks."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from score import Record, plain, words

RUN = 4
#: Added to a block's words in its weight, since a stray line annoys more than its words suggest.
LINE_COST = 2


def label(truth: Record, found: list[Any], elements: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """The share of each block that is main content, and what it weighs in the page's score.

    `found` and `elements` are the page's blocks and elements, from the job `words`.
    """
    texts = [text for text, *_ in found]
    if truth["metric"] == "snippets":
        return by_passages(truth, texts)
    wanted = words(truth["text"].lower())
    blocks = [words(text.lower()) for text in texts]
    sizes = np.array([len(block) for block in blocks], float)
    shares = by_runs(wanted, blocks)
    mend_short_lines(truth["text"], blocks, shares)
    choose_among_copies(wanted, blocks, shares)
    # A page that hardly shows its label, as when a script would have written it, teaches nothing.
    if shares @ sizes <= 0.5 * len(wanted):
        return shares, np.zeros(len(blocks))
    weights = np.minimum((sizes + LINE_COST) / max(len(wanted), 150), 0.5)
    cut = past_the_cut(shares, sizes, [style(element, elements) for *_, element in found])
    if truth["type"] == "forum":
        shares[cut] = 1
        weights *= min(1, len(wanted) / (shares @ sizes))
    else:
        weights[cut] = 0
    # Once a page's score is ruined, more boilerplate costs little.
    is_out = shares < 0.5
    weights[is_out] /= max(1, weights[is_out].sum() / 2) ** 0.75
    return shares, weights


def style(element: int, elements: list[Any]) -> object:
    """The tags of an element's ancestors, and the first names of the nearest."""
    lineage = [elements[index][0] for index, _ in elements[element][1]]
    return tuple(tuple(names[: 2 if step < 3 else 1]) for step, names in enumerate(lineage))


def past_the_cut(shares: np.ndarray, sizes: np.ndarray, styles: list[object]) -> list[int]:
    """Some labels end after a few posts or sections. These blocks go on in the labelled styles."""
    end = np.flatnonzero((shares > 0.5) & (sizes >= 8)).max(initial=0) + 1
    kept, seen = Counter[object](), Counter[object]()
    for index in range(end):
        kept[styles[index]] += shares[index] * sizes[index]
        seen[styles[index]] += sizes[index]
    usual = {style for style, size in kept.items() if size > max(30, 0.6 * seen[style])}
    rest = [it for it in range(end, len(styles)) if styles[it] in usual and shares[it] <= 0.5]
    # A few more lines are an afterword that the label left out on purpose.
    return rest if sizes[rest].sum() > max(100, 0.25 * (shares @ sizes)) else []


def by_runs(wanted: list[str], blocks: list[list[str]]) -> np.ndarray:
    """The share of each block's words that lie in a run of four from the label."""
    runs = set(zip(*(wanted[start:] for start in range(RUN)), strict=False))
    stream = [word for block in blocks for word in block]
    found = [run in runs for run in zip(*(stream[start:] for start in range(RUN)), strict=False)]
    covered = np.convolve(found, np.ones(RUN)) > 0 if found else np.zeros(len(stream))
    before = np.concatenate([[0], np.cumsum(covered)])
    edges = np.cumsum([0, *map(len, blocks)])
    return np.diff(before[edges]) / np.maximum(np.diff(edges), 1)


def mend_short_lines(text: str, blocks: list[list[str]], shares: np.ndarray) -> None:
    """A block too short for a run counts if it is a line of the label, and near other content."""
    lines = {tuple(words(line)) for line in text.lower().splitlines()}
    near = nearby(shares)
    for index, block in enumerate(blocks):
        if 0 < len(block) < RUN and tuple(block) in lines and near[index] > 0.5:
            shares[index] = 1


def nearby(shares: np.ndarray) -> np.ndarray:
    return np.convolve(np.pad(shares, 4), [0.5, 0.6, 0.8, 1, 0, 1, 0.8, 0.6, 0.5], "valid")


def choose_among_copies(wanted: list[str], blocks: list[list[str]], shares: np.ndarray) -> None:
    """If a block is in the page more often than in the label, keeps the copies near content."""
    copies = defaultdict(list)
    for index, block in enumerate(blocks):
        if shares[index] > 0.5:
            copies[" ".join(block)].append(index)
    text, near = " ".join(wanted), nearby(shares)
    for block, indices in copies.items():
        if len(indices) > 1:
            indices.sort(key=lambda index: -near[index])
            shares[indices[max(text.count(block), 1) :]] = 0


def by_passages(truth: Record, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Labels only the blocks with a wanted or unwanted passage, and long ones amid the wanted."""
    texts = [plain(text) for text in texts]
    shares, weights = np.zeros(len(texts)), np.zeros(len(texts))

    def holders(passage: str) -> list[int]:
        passage = plain(passage)
        return [index for index, text in enumerate(texts) if passage in text]

    sure = [found[0] for found in map(holders, truth["with"]) if len(found) == 1]
    between = range(min(sure), max(sure)) if sure else range(0)
    long = [index for index in between if len(texts[index]) > 150]
    shares[long], weights[long] = 1, 0.2 / max(len(long), 3)
    for found in filter(None, map(holders, truth["with"])):
        longest = max(found, key=lambda index: len(texts[index]))
        shares[longest], weights[longest] = 1, 0.25
    for found in filter(None, map(holders, truth["without"])):
        shares[found], weights[found] = 0, 0.25 / len(found)
    return shares, weights
