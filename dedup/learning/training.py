"""Fits a network to examples."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from dedup.arrays import Array, Features
from dedup.learning.network import Network

_DECIMALS = 4


class Examples(NamedTuple):
    features: Features
    # From 0 for no to 1 for yes. Two groups may be partly the same.
    targets: Array
    weights: Array


def fit_network(
    examples: list[Examples],
    *,
    hidden: tuple[int, ...] = (32,),
    members: int = 5,
    penalty: float = 0.5,
    epochs: int = 12,
) -> Network:
    names = list(examples[0].features)
    rows = np.vstack([np.column_stack([one.features[name] for name in names]) for one in examples])
    targets = np.concatenate([one.targets for one in examples])
    weights = np.concatenate([one.weights for one in examples])
    mean = rows.mean(axis=0).round(_DECIMALS)
    network = Network(names, mean, np.maximum(rows.std(axis=0), 0.01).round(_DECIMALS), [])

    # A partial yes is a yes and a no that share the example's weight.
    split_weights = np.r_[weights * targets, weights * (1 - targets)] / weights.mean()
    used = np.flatnonzero(split_weights > 0)
    inputs = network.standardise(rows).astype(np.float32)[used % len(rows)]
    for seed in range(members):
        member = MLPClassifier(
            hidden,
            alpha=penalty,
            batch_size=min(256, len(used)),
            learning_rate_init=0.002,
            max_iter=epochs,
            random_state=seed,
        )
        with warnings.catch_warnings():
            # Stopping after a set number of passes is meant.
            warnings.simplefilter("ignore", ConvergenceWarning)
            member.fit(inputs, used < len(rows), sample_weight=split_weights[used])
        layers = zip(member.coefs_, member.intercepts_, strict=True)
        network.members.append([(_rounded(weights), _rounded(bias)) for weights, bias in layers])
    return network


def _rounded(values: Array) -> Array:
    return values.astype(np.float64).round(_DECIMALS)
