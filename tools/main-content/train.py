#!/usr/bin/env python3
"""Trains the model of main content on $TAGSIFT_DATA/content, and writes it into the crate.

With --cross-validate it writes nothing, and scores each site by a model that has not seen it.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import extractor
import forest
import numpy as np
from corpus import FOLDS, SETS, Page, aged, labelled_pages, with_copies
from extractor import Model
from labels import label
from lexicon import Words, without_text
from score import score

WEIGHTS_FILE = Path(__file__).parents[2] / "crates/content/src/main_content/model.bin"

#: What a page of each set weighs. The small sets have the languages and the forums.
SET_WEIGHTS = {"wcxb": 1.0, "zyte": 3.0, "trafilatura": 1.5, "magic": 2.0}
COPY_WEIGHT = 0.5
#: Lighter blocks are sampled, and get this weight. Most of them are entries of menus.
LIGHTEST = 0.015
#: The number of trees and the learning rate of each pass.
FIRST_PASS = (64, 0.3)
SECOND_PASS = (224, 0.12)


class Trainer:
    def __init__(self, pages: list[Page]) -> None:
        self.pages = pages
        answers = list(extractor.answers("words", pages))
        self.words = Words(pages, answers)
        labels, weights = [], []
        for page, (blocks, elements, _) in zip(pages, answers, strict=True):
            shares, weight = label(page.truth, blocks, elements)
            labels.append(shares)
            weights.append(weight * SET_WEIGHTS[page.set] * (COPY_WEIGHT if page.is_copy else 1))
        #: This and the next arrays have an item for each block of each page.
        self.labels = np.concatenate(labels)
        self.weights = sample(np.concatenate(weights))
        self.folds = np.array([page.fold for page in pages])[self.words.page_of]
        self.is_copy = np.array([page.is_copy for page in pages])[self.words.page_of]
        self.lexicons: dict[frozenset[int], Model] = {}

    def lexicon(self, unseen: frozenset[int]) -> Model:
        """A model with only words, which has not seen these folds."""
        if unseen not in self.lexicons:
            weights = self.weights * ~(np.isin(self.folds, list(unseen)) | self.is_copy)
            self.lexicons[unseen] = Model(self.words.fit(self.labels, weights))
        return self.lexicons[unseen]

    def train(self, unseen: frozenset[int] = frozenset()) -> Model:
        """A model of which no part has seen these folds."""
        seen = sorted(set(range(FOLDS)) - unseen)
        pages = [page for page in self.pages if page.fold in seen]
        is_seen = np.isin(self.folds, seen)
        rows = np.flatnonzero(self.weights[is_seen])
        labels, weights, folds = (
            it[is_seen][rows] for it in (self.labels, self.weights, self.folds)
        )

        # Each step must learn what the steps before it are worth on a new site. So a page's
        # features come from words, and from a first pass, that were fitted without its fold.
        def features(firsts: dict[int, tuple[bytes, ...]]) -> np.ndarray:
            models = {}
            for fold in seen:
                models[fold, False] = replace(self.lexicon(unseen | {fold}), first=firsts[fold])
                models[fold, True] = foreign(models[fold, False])
            return extractor.features(pages, [models[it.fold, it.is_copy] for it in pages])[1][rows]

        table, firsts = features(dict.fromkeys(seen, ())), {}
        for half in (seen[::2], seen[1::2]):
            rest = ~np.isin(folds, half)
            trees = forest.fit(table[rest], labels[rest], weights[rest], *FIRST_PASS)
            firsts |= dict.fromkeys(half, trees)
        first = forest.fit(table, labels, weights, *FIRST_PASS)
        second = forest.fit(features(firsts), labels, weights, *SECOND_PASS)
        return replace(self.lexicon(unseen), first=first, second=second)


def sample(weights: np.ndarray) -> np.ndarray:
    """Turns each light weight into `LIGHTEST` or 0 at random, keeping its expected value."""
    is_drawn = np.random.RandomState(0).random_sample(len(weights)) * LIGHTEST < weights
    return np.maximum(weights, LIGHTEST) * is_drawn


def foreign(model: Model) -> Model:
    """The model as it is for a language of which it knows no word."""
    return replace(model, words=tuple(map(without_text, model.words)))


def report(title: str, pages: list[Page], models: list[Model], *, by_type: bool = False) -> None:
    """Prints each set's scores, with the model of each page's fold."""
    texts = list(extractor.answers("text", pages, [models[page.fold] for page in pages]))
    print(f"\n{title:<30}precision  recall     F1")
    f1s = []
    for name in SETS:
        own = [
            (page.truth, text) for page, text in zip(pages, texts, strict=True) if page.set == name
        ]
        scores = score([truth for truth, _ in own], {truth["id"]: text for truth, text in own})
        f1s.append(scores["all"][2])
        for kind, (precision, recall, f1) in scores.items():
            if kind == "all" or (by_type and len(scores) > 2):
                print(f"{name + ' ' + kind:<30}{precision:9.3f}  {recall:6.3f}  {f1:5.3f}")
    print(f"{'mean':<49}{fmean(f1s):5.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    pages = labelled_pages()
    trainer = Trainer(with_copies(pages))
    if not arguments.cross_validate:
        WEIGHTS_FILE.write_bytes(trainer.train().file())
        return
    models = [trainer.train(frozenset({fold})) for fold in range(FOLDS)]
    report("Unseen sites", pages, models, by_type=True)
    models = list(map(foreign, models))
    report("No HTML5, no known text", [aged(page, keep_names=True) for page in pages], models)
    report("Nor class or id", [aged(page, keep_names=False) for page in pages], models)


if __name__ == "__main__":
    main()
