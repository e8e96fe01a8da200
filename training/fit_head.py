"""Fits the head of src/detect/head.ts: `fit_head.py FOLDER`, on what fit-head.ts has written there.

For each fold it writes FOLD.f32, weights that did not see the fold; and whole.f32, which saw everything.
"""

import json
import os
import sys
from pathlib import Path

# Sums then come in one order, so the same data gives the same bytes.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np

EPOCHS = 6
BATCHES = 150
RATE = 0.003
# The examples are few, and one model wrote most. With less of these four the head learns them by heart.
DECAY = 1.0
TOKEN_DROPOUT = 0.3
MEANING_DROPOUT = 0.4
UNIT_DROPOUT = 0.2
# Meanings have length 1, so each of their numbers is small.
MEANING_GAIN = 4

F32 = np.float32
folder = Path(sys.argv[1])
plan = json.loads((folder / "plan.json").read_text())
WIDTH, TOKEN_UNITS, PASSAGE_UNITS = plan["width"], plan["tokenUnits"], plan["passageUnits"]

# One entry for each passage. Those of a row lie together.
length, row, is_attack, weight, folds = (
    np.array([passage[key] for passage in plan["passages"]]) for key in ("tokens", "row", "isAttack", "weight", "folds")
)
offset = np.cumsum(length) - length
states = np.fromfile(folder / "states.i8", np.int8).reshape(-1, WIDTH)
# The passage's meaning, its setting's, and the clues.
facts = np.fromfile(folder / "facts.f32", F32).reshape(len(length), -1)
facts[:, : 2 * WIDTH] *= MEANING_GAIN
MEANINGS = slice(2 * TOKEN_UNITS, 2 * TOKEN_UNITS + 2 * WIDTH)


def runs(firsts, counts):
    """The indices of runs laid end to end, and where each run starts among them."""
    starts = np.cumsum(counts) - counts
    return np.repeat(firsts - starts, counts) + np.arange(counts.sum()), starts


def forward(net, chosen, random=None):
    def kept(shape, dropout):
        return np.ones(shape, F32) if random is None else (random.random(shape, F32) > dropout) / F32(1 - dropout)

    counts = length[chosen]
    indices, starts = runs(offset[chosen], counts)
    tokens = states[indices] * np.repeat(kept((len(chosen), WIDTH), TOKEN_DROPOUT) / F32(plan["scale"]), counts, 0)
    active = np.maximum(tokens @ net["w1"] + net["b1"], 0)
    highest = np.maximum.reduceat(active, starts)
    mean = np.add.reduceat(active, starts) / counts[:, None].astype(F32)
    inputs = np.concatenate([highest, mean, facts[chosen]], 1)
    inputs[:, MEANINGS] *= kept((len(chosen), 2 * WIDTH), MEANING_DROPOUT)
    mask = kept((len(chosen), PASSAGE_UNITS), UNIT_DROPOUT)
    hidden = np.maximum(inputs @ net["w2"] + net["b2"], 0) * mask

    def backward(error):
        at_hidden = np.outer(error, net["w3"]) * (hidden > 0) * mask
        at_highest, at_mean = np.split(at_hidden @ net["w2"][: 2 * TOKEN_UNITS].T, 2, 1)
        is_highest = active == np.repeat(highest, counts, 0)
        spread = np.repeat(at_mean / counts[:, None].astype(F32), counts, 0)
        at_active = (is_highest * np.repeat(at_highest, counts, 0) + spread) * (active > 0)
        return {
            "w1": tokens.T @ at_active,
            "b1": at_active.sum(0),
            "w2": inputs.T @ at_hidden,
            "b2": at_hidden.sum(0),
            "w3": hidden.T @ error,
            "b3": error.sum(keepdims=True),
        }

    return hidden @ net["w3"] + net["b3"], backward


def outputs(net, chosen):
    parts = np.array_split(chosen, len(chosen) // 256 + 1)
    return np.concatenate([forward(net, part)[0] for part in parts if len(part)] + [np.zeros(0, F32)])


def sigmoid(values):
    return 1 / (1 + np.exp(-np.clip(values, -30, 30)))


def gradient(net, firsts, counts, honest, honest_weights, random):
    """An attack counts as found if any of its passages is, since only some of them give the order."""
    attacks, starts = runs(firsts, counts)
    output, backward = forward(net, np.concatenate([attacks, honest]), random)
    odds = np.exp(np.clip(output[: len(attacks)], -30, 30))
    total = np.repeat(np.add.reduceat(odds, starts), counts)
    errors = [-weight[attacks] * odds / total / (1 + total), honest_weights * sigmoid(output[len(attacks) :])]
    return backward(np.concatenate(errors).astype(F32) / 64)


def fit(is_used):
    random = np.random.default_rng(0)
    net = {
        "w1": random.normal(0, 0.04, (WIDTH, TOKEN_UNITS)),
        "b1": np.zeros(TOKEN_UNITS),
        "w2": random.normal(0, 0.06, (2 * TOKEN_UNITS + facts.shape[1], PASSAGE_UNITS)),
        "b2": np.zeros(PASSAGE_UNITS),
        "w3": random.normal(0, 0.1, PASSAGE_UNITS),
        "b3": np.full(1, -2.0),
    }
    net["w2"][MEANINGS] *= 0.1
    net = {name: values.astype(F32) for name, values in net.items()}
    pace, square = ({name: np.zeros_like(values) for name, values in net.items()} for _ in range(2))
    attacks, honest = (np.flatnonzero(is_used & (is_attack == kind)) for kind in (True, False))
    _, firsts, counts = np.unique(row[attacks], return_index=True, return_counts=True)
    batches = min(BATCHES, len(firsts))
    chance = np.full(len(honest), 0.25)
    step = 0
    for epoch in range(EPOCHS if batches else 0):
        # Most honest passages are easy. Each is drawn by how hard it is, and weighs more the less often it is drawn.
        if epoch in (2, 4):
            chance = np.minimum(1, 0.08 + 8 * sigmoid(outputs(net, honest)))
        drawn = random.permutation(np.flatnonzero(random.random(len(honest)) < chance))
        for some, bags in zip(np.array_split(drawn, batches), np.array_split(random.permutation(len(firsts)), batches)):
            weights = weight[honest[some]] / chance[some]
            slopes = gradient(net, attacks[firsts[bags]], counts[bags], honest[some], weights, random)
            step += 1
            rate = F32(RATE * min(1, step / 50) * (1 - step / (EPOCHS * batches + 1)))
            for name, slope in slopes.items():  # AdamW
                pace[name] += 0.1 * (slope - pace[name])
                square[name] += 0.01 * (slope**2 - square[name])
                move = pace[name] / (np.sqrt(square[name] / F32(1 - 0.99**step)) + F32(1e-6))
                net[name] -= rate * (move + (DECAY * net[name] if name[0] == "w" else 0))
    return net


def save(net, name):
    w2 = net["w2"].copy()
    w2[MEANINGS] *= MEANING_GAIN
    layers = [np.vstack([net["w1"], net["b1"]]).T, np.vstack([w2, net["b2"]]).T, net["w3"], net["b3"]]
    np.concatenate([layer.ravel() for layer in layers]).astype(F32).tofile(folder / f"{name}.f32")
    outputs(net, np.arange(len(length))).astype(F32).tofile(folder / f"{name}.outputs.f32")


for fold in range(plan["folds"]):
    save(fit((folds >> fold) & 1 == 0), fold)
save(fit(np.ones(len(length), bool)), "whole")
