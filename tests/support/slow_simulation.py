"""Simulation and consensus as the definitions have them, one block at a time."""

import math
from collections import Counter

import networkx as nx


class SlowSimulator:
    def __init__(self, blockmap, home):
        self.graph, self.home = nx.Graph(blockmap.graph.pairs().tolist()), home
        rings = nx.single_source_shortest_path_length(self.graph, home)
        self.distances = {
            block: math.dist(blockmap.xy[home], blockmap.xy[block]) for block in rings
        }
        self.order = sorted(rings, key=lambda block: (rings[block], self.distances[block], block))

    def draw(self, predictor, rng):
        """`predictor(block, distance)` is the linear predictor, with the respondent's effect."""
        drawn = {self.home}
        for block in self.order[1:]:
            if not drawn.isdisjoint(self.graph[block]):
                chance = math.exp(-math.exp(predictor(block, self.distances[block])))
                if rng.random() < chance:
                    drawn.add(block)
        return drawn

    def agreement(self, predictors, simulations, rng):
        """For each block, the share of residents who have it in half of their simulations."""
        votes = Counter()
        for predictor in predictors:
            held = Counter(b for _ in range(simulations) for b in self.draw(predictor, rng))
            votes.update(block for block, count in held.items() if count >= simulations / 2)
        return {block: count / len(predictors) for block, count in votes.items()}

    def piece(self, blocks):
        return nx.node_connected_component(self.graph.subgraph(blocks), self.home)


def f1(predicted, drawn):
    return 2 * len(set(predicted) & set(drawn)) / (len(predicted) + len(drawn))
