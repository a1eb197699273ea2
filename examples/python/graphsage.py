#!/usr/bin/env python3
"""Trains GraphSAGE on mini-batches from `brushfire.sample`, with PyTorch Geometric's layers.

usage: graphsage.py

The graph is made here: most of a vertex's arcs come in from its own class, and its own features are too
noisy to tell that class. With a GPU, the graph, the samples and the model all stay on it.
"""

import torch
from torch_geometric.nn import GraphSAGE

import brushfire

CLASSES = 4
FANOUTS = [10, 10]


def planted_classes(vertices: int, device: str) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The edges as PyTorch Geometric lists them, and each vertex's features and class."""
    classes = torch.arange(vertices, device=device) % CLASSES
    heads = torch.arange(vertices, device=device).repeat(20)
    tails = torch.randint_like(heads, vertices)
    alike = torch.rand(len(heads), device=device) < 0.8
    tails = torch.where(alike, tails - classes[tails] + classes[heads], tails)
    features = torch.eye(CLASSES, device=device)[classes] + 2 * torch.randn(vertices, CLASSES, device=device)
    return torch.stack([tails, heads]), features, classes


def predict(
    model: GraphSAGE,
    features: torch.Tensor,
    reverse: brushfire.Graph,
    seeds: torch.Tensor,
    fanouts: list[int],
) -> torch.Tensor:
    """The model's output for some distinct vertices."""
    batch = brushfire.sample(reverse, seeds, fanouts)
    # A sampled arc leads away from the seeds. Turned round, it is the original edge, and leads towards them.
    edge_index = torch.stack([batch.targets, batch.sources])
    output: torch.Tensor = model(features[batch.vertices], edge_index)
    return output[: len(seeds)]


def train(device: str, vertices: int = 8000) -> float:
    """The accuracy on vertices whose classes training never saw."""
    edge_index, features, classes = planted_classes(vertices, device)
    # A vertex gathers messages along the edges that come in, so those are the ones to sample.
    reverse = brushfire.Graph.from_edges(edge_index[0], edge_index[1], vertices=vertices).reverse()
    model = GraphSAGE(CLASSES, 32, len(FANOUTS), CLASSES).to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    known, unknown = torch.randperm(vertices, device=device).chunk(2)
    for seeds in known.split(64):
        loss = torch.nn.CrossEntropyLoss()(predict(model, features, reverse, seeds, FANOUTS), classes[seeds])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        guesses = predict(model, features, reverse, unknown, [-1] * len(FANOUTS)).argmax(1)
    return float((guesses == classes[unknown]).float().mean())


if __name__ == "__main__":
    on_gpu = torch.cuda.is_available() and brushfire.gpu_available()
    print(f"accuracy {train('cuda' if on_gpu else 'cpu'):.1%}")
