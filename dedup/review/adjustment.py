"""A shipped network with a linear term added to its log-odds, fitted on editors' decisions.

The network keeps all that it knows. A few hundred decisions can settle a few dozen numbers, but
would only unsettle its thousands.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from dedup.arrays import Array, Features
from dedup.events.grouping import EventModel
from dedup.learning.network import Network, shipped

# By feature, so that they still apply when a new release ships other networks.
Terms = dict[str, float]
# The terms of each network, by its name. This is what is stored.
Adjustments = dict[str, Terms]

PAIRS, GROUPS = "article-pairs", "event-merges"
_CONSTANT = "constant"
_EDGE = 1e-4
# The network's own answers count for as much as this many decisions. Editors decide the doubtful
# cases only, and at a tenth of this, their answers spoil the plain ones.
_ANCHOR_WEIGHT = 3000
_PENALTY = 30


@dataclass(frozen=True)
class Adjusted:
    network: Network
    terms: Terms

    def __call__(self, features: Features) -> Array:
        weights = [self.terms.get(name, 0) for name in (*self.network.features, _CONSTANT)]
        shift = _inputs(self.network, features) @ weights
        probabilities: Array = expit(_log_odds(self.network(features)) + shift).round(6)
        return probabilities


def adjusted_model(adjustments: Adjustments) -> EventModel:
    pairs, groups = (
        Adjusted(shipped(name), adjustments[name]) if adjustments.get(name) else shipped(name)
        for name in (PAIRS, GROUPS)
    )
    return EventModel(pairs, groups)


def fit_terms(network: Network, decided: Features, answers: Array, anchors: Features) -> Terms:
    """Moves towards the answers, while keeping to what the network says of the anchors."""
    if not len(answers):
        return {}
    said = network(anchors)
    inputs = np.vstack([_inputs(network, decided), _inputs(network, anchors)])
    offsets = _log_odds(np.r_[network(decided), said])
    targets = np.r_[answers, said]
    stakes = np.r_[np.ones(len(answers)), np.full(len(said), _ANCHOR_WEIGHT / len(said))]
    # Like features move together, so each is held back more than the constant is.
    penalties = np.r_[np.full(len(network.features), _PENALTY), 1]

    def loss(weights: Array) -> tuple[float, Array]:
        odds = offsets + inputs @ weights
        misfit = stakes @ (np.logaddexp(0, odds) - targets * odds)
        slope = inputs.T @ (stakes * (expit(odds) - targets))
        return misfit + penalties @ weights**2 / 2, slope + penalties * weights

    weights = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x
    return dict(zip((*network.features, _CONSTANT), weights.round(4).tolist(), strict=True))


def _inputs(network: Network, features: Features) -> Array:
    rows = network.standardise(np.column_stack([features[name] for name in network.features]))
    return np.column_stack([rows, np.ones(len(rows))])


def _log_odds(probabilities: Array) -> Array:
    odds: Array = logit(np.clip(probabilities, _EDGE, 1 - _EDGE))
    return odds
