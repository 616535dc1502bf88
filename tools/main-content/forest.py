"""Fits boosted trees with LightGBM, and packs them as `forest.rs` reads them."""

import struct
from typing import Any

import lightgbm
import numpy as np

LEAVES = 16
SCALE = 128

PARAMETERS = {
    "objective": "cross_entropy",
    "boost_from_average": False,
    "num_leaves": LEAVES,
    "max_bin": 63,
    "min_data_in_leaf": 150,
    "lambda_l2": 60,
    "max_delta_step": 3,
    "feature_fraction": 0.3,
    # Thresholds drawn at random fit single sites less closely than the best ones do.
    "extra_trees": True,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


def fit(
    features: np.ndarray, labels: np.ndarray, weights: np.ndarray, trees: int, rate: float
) -> tuple[bytes, ...]:
    data = lightgbm.Dataset(features.astype(np.float32), labels, weight=weights / weights.mean())
    booster = lightgbm.train({**PARAMETERS, "learning_rate": rate}, data, trees)
    return tuple(pack(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"])


def pack(root: dict[str, Any]) -> bytes:
    splits: list[bytes] = []
    values = [0] * LEAVES
    nodes = [(0, root)]
    for leaf, node in nodes:
        if "leaf_value" in node:
            values[leaf] = max(-127, min(127, round(node["leaf_value"] * SCALE)))
        else:
            threshold = int(node["threshold"]) - 128
            splits.append(struct.pack("BBb", leaf, node["split_feature"], threshold))
            nodes += [(leaf, node["left_child"]), (len(splits), node["right_child"])]
    # No feature is above the greatest threshold.
    splits += [struct.pack("BBb", 0, 0, 127)] * (LEAVES - 1 - len(splits))
    return b"".join(splits) + struct.pack(f"{LEAVES}b", *values)
