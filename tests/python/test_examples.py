"""The examples in Python."""

import runpy
from pathlib import Path

import pytest

import brushfire

# From zone 1 to zone 2 by node 4 takes 10 + x, and by node 5 takes 20 + x. Zone 3 would be a short cut.
NETWORK = """<NUMBER OF ZONES> 3
<FIRST THRU NODE> 4
<END OF METADATA>
~ init_node term_node capacity length free_flow_time b power speed toll link_type ;
1 4 10 1 10 1 1 0 0 1 ;
1 5 20 1 20 1 1 0 0 1 ;
4 2 1 1 0 0 1 0 0 1 ;
5 2 1 1 0 0 1 0 0 1 ;
1 3 1 1 1 0 1 0 0 1 ;
3 2 1 1 1 0 1 0 0 1 ;
"""
TRIPS = """<NUMBER OF ZONES> 3
Origin 1
  1 : 9.0;  2 : 30.0;  3 : 2.0;
Origin 3
  2 : 5.0;
"""


def test_traffic_reaches_equilibrium_and_keeps_out_of_zones() -> None:
    assign = runpy.run_path(Path(__file__).parent / "../../examples/python/traffic_assignment.py")["assign"]
    flow, objective = assign(NETWORK, TRIPS)
    assert flow == pytest.approx([20, 10, 20, 10, 2, 5], rel=1e-3)
    assert objective == pytest.approx(400 + 250 + 7, rel=1e-3)


def test_graphsage_learns_from_samples_and_sees_what_the_whole_graph_gives(backend: str) -> None:
    layers = pytest.importorskip("torch_geometric.nn")
    torch = pytest.importorskip("torch")
    device = "cuda" if backend == "gpu" else "cpu"
    example = runpy.run_path(Path(__file__).parent / "../../examples/python/graphsage.py")
    torch.manual_seed(0)
    assert example["train"](device) > 0.85  # a vertex's own features give 0.4

    edge_index, features, _ = example["planted_classes"](2000, device)
    model = layers.GraphSAGE(4, 8, 2).to(device)
    seeds = torch.tensor([7, 3, 1999], device=device)
    reverse = brushfire.Graph.from_edges(*edge_index).reverse()
    sampled = example["predict"](model, features, reverse, seeds, [-1, -1])
    torch.testing.assert_close(sampled, model(features, edge_index)[seeds])
