"""The caller's matrices, graphs and edge arrays as compressed sparse rows."""

import contextlib
import operator
import sys
from dataclasses import dataclass, field, replace
from numbers import Number
from typing import Any

import numpy as np

from . import _native
from ._arrays import NUMPY, Array, Library, is_instance, library_of, to_numpy
from ._columns import offset_column, target_column, vertex_column, weight_column
from ._errors import InputError
from ._labels import Labels


@dataclass
class Converted:
    rows: _native.HostRows | _native.DeviceRows
    library: Library = field(default=NUMPY)  # the data's
    labels: Labels | None = None
    directed: bool = True


def _working_library(library: Library, on_host: bool) -> Library:
    return NUMPY if on_host or library.gpu is None else library


def _view(library: Library, offsets: Array, targets: Array, weights: Array, symmetric: bool) -> Converted:
    make = _native.HostRows if library.gpu is None else _native.DeviceRows
    lent_weights = None if weights is None else library.lend(weights)
    rows = make(library.lend(offsets), library.lend(targets), lent_weights, symmetric)
    return Converted(rows, library, directed=not symmetric)


def from_csr(offsets: Array, targets: Array, weights: Array, *, symmetric: bool, on_host: bool) -> Converted:
    owner = library_of(offsets, targets, weights)
    library = _working_library(owner, on_host)
    offsets = offset_column(library, offsets)
    targets = target_column(library, targets, len(offsets) - 1)
    converted = _view(library, offsets, targets, weight_column(library, weights), symmetric)
    return replace(converted, library=owner if owner.gpu == library.gpu else NUMPY)


def _sort_on_gpu(
    library: Library, sources: Array, targets: Array, weights: Array, vertices: int | None, directed: bool
) -> Converted:
    """Gives the same rows as the host's `from_edges`, with the array library's own sort."""
    xp = library.module
    sources, targets = (library.cast(ends, np.int64) & 0xFFFFFFFF for ends in (sources, targets))
    if vertices is None:
        vertices = max(int(sources.max()), int(targets.max())) + 1
    if not directed:
        kept = xp.stack([sources == sources, sources != targets], 1).reshape(-1)  # a loop is its own mirror
        sources, targets = (
            xp.stack(ends, 1).reshape(-1)[kept] for ends in ([sources, targets], [targets, sources])
        )
        weights = None if weights is None else xp.stack([weights, weights], 1).reshape(-1)[kept]
    order = library.stable_order(sources)
    offsets = xp.bincount(sources + 1, minlength=vertices + 1).cumsum(0)
    offsets = library.cast(offsets, np.int32 if len(order) < 2**31 else np.int64)
    weights = None if weights is None else weights[order]
    return _view(library, offsets, library.cast(targets[order], np.int32), weights, not directed)


def _host_ends(data: Array) -> Array:
    """A column of ends, in which a number is a number however it was stored."""
    ends = to_numpy(data)
    if ends.ndim == 1 and ends.dtype.kind in "SU" and isinstance(data, list | tuple):
        return np.array(data, object)  # NumPy has made texts of any numbers among them
    if ends.ndim == 1 and ends.dtype == object and all(isinstance(end, int | np.integer) for end in ends):
        return np.array(ends.tolist()) if len(ends) > 0 else ends
    return ends


def _number_texts(sources: Array, targets: Array) -> tuple[Array, Array, Labels | None]:
    """Ends that are texts or other objects become labels, in their order of appearance."""
    if not any(ends.dtype.kind in "OSTU" and ends.ndim == 1 for ends in (sources, targets)):
        return sources, targets, None
    if sources.ndim != 1 or targets.ndim != 1:
        raise InputError(f"the ends must have one dimension, not the shapes {sources.shape}, {targets.shape}")
    numbers: dict[Any, int] = {}
    sources, targets = (
        np.array([numbers.setdefault(label, len(numbers)) for label in ends.tolist()], np.int64)
        for ends in (sources, targets)
    )
    for label in numbers:
        same = label == label  # not so for NaN, nor for pandas' NA, which refuses to be a bool
        if label is None or not (same is True or same is np.True_):
            raise InputError(f"an edge's end is {label}; leave out the edges that lack one")
    return sources, targets, Labels(tuple(numbers))


def from_edges(
    sources: Array, targets: Array, weights: Array, *, vertices: int | None, directed: bool, on_host: bool
) -> Converted:
    if vertices is not None and not 0 <= (vertices := operator.index(vertices)) <= _native.MAX_VERTICES:
        raise InputError(f"there may be 0 to {_native.MAX_VERTICES} vertices, not {vertices}")
    owner = library_of(sources, targets, weights)
    library = _working_library(owner, on_host)
    labels = None
    if library.gpu is None:
        sources, targets, labels = _number_texts(_host_ends(sources), _host_ends(targets))
    if labels is not None and vertices is not None:
        raise InputError("the ends of these edges are labels, so `vertices` does not apply")
    sources = vertex_column(library, sources, "the sources", vertices)
    targets = vertex_column(library, targets, "the targets", vertices)
    weights = weight_column(library, weights)
    for name, column in (("targets", targets), ("weights", weights)):
        if column is not None and len(column) != len(sources):
            raise InputError(f"there are {len(sources)} sources but {len(column)} {name}")

    if library.gpu is not None and len(sources) > 0:
        with library.current():
            return _sort_on_gpu(library, sources, targets, weights, vertices, directed)
    weights = None if weights is None else to_numpy(weights)
    rows = _native.from_edges(to_numpy(sources), to_numpy(targets), weights, vertices, not directed)
    return Converted(rows.tuned(), owner if owner.gpu == library.gpu else NUMPY, labels, directed)


def _networkx_weights(edges: list[tuple[Any, Any, dict[str, Any]]], weight: str | None) -> Array | None:
    """An edge without the attribute weighs 1, as in NetworkX."""
    if weight is None or not edges:
        return None
    if not any(weight in attributes for _, _, attributes in edges):
        if weight != "weight":
            raise InputError(f"no edge has the attribute {weight!r}; weight=None gives each the weight 1")
        return None
    values = [attributes.get(weight, 1) for _, _, attributes in edges]
    with contextlib.suppress(ValueError):
        if (weights := np.array(values)).dtype.kind in "biufc":
            return weights
    for (tail, head, _), value in zip(edges, values, strict=True):
        if not isinstance(value, Number | np.bool_):
            raise TypeError(f"the {weight!r} of the edge {(tail, head)!r} is {value!r}, which is no number")
    return np.array([float(value) for value in values])  # such as Decimal or Fraction


def _from_networkx(graph: Array, directed: bool | None, weight: str | None) -> Converted:
    numbers = {label: number for number, label in enumerate(graph)}
    edges = list(graph.edges(data=True))
    if directed and not graph.is_directed():
        directed = False  # each edge is an arc both ways in any case
    weights = _networkx_weights(edges, weight)
    converted = from_edges(
        np.array([numbers[edge[0]] for edge in edges], np.int64),
        np.array([numbers[edge[1]] for edge in edges], np.int64),
        weights,
        vertices=len(numbers),
        directed=graph.is_directed() if directed is None else directed,
        on_host=True,
    )
    return replace(converted, labels=Labels(tuple(numbers)))


def order_of(matrix: Array) -> int:
    """The number of rows of a matrix, which must be square."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a graph's matrix must be square, but its shape is {tuple(matrix.shape)}")
    return int(matrix.shape[0])


def rows_to_edges(offsets: Array) -> Array:
    """The source of each arc of a sound CSR in host memory."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.uint32), np.diff(offsets))


def scipy_csr(matrix: Array, copy: bool) -> Array:
    """The zeros that fill a BSR matrix's blocks are no arcs."""
    csr = matrix.tocsr(copy=copy or matrix.format == "bsr")
    if matrix.format == "bsr":
        csr.eliminate_zeros()
    return csr


def _from_scipy(matrix: Array, directed: bool, weighted: bool) -> Converted:
    vertices = order_of(matrix)
    if matrix.format in ("csr", "csc"):  # SciPy's own routines crash on a malformed matrix
        from_csr(matrix.indptr, matrix.indices[: matrix.nnz], None, symmetric=False, on_host=True)
    # SciPy rearranges a matrix in place even to read it, so the graph has its own copy.
    csr = scipy_csr(matrix, copy=True)
    csr.sum_duplicates()
    weights = csr.data if weighted else None
    if not directed:
        sources = rows_to_edges(csr.indptr)
        return from_edges(sources, csr.indices, weights, vertices=vertices, directed=False, on_host=True)
    converted = from_csr(csr.indptr, csr.indices, weights, symmetric=False, on_host=True)
    assert isinstance(converted.rows, _native.HostRows)
    return replace(converted, rows=converted.rows.tuned())


def _from_other_sparse(matrix: Array, directed: bool, weighted: bool, on_host: bool) -> Converted:
    """A sparse matrix of CuPy's or PyTorch's. A CSR is viewed, and any other goes by its entries."""
    vertices = order_of(matrix)
    if is_instance(matrix, "torch", "Tensor"):
        matrix = matrix.detach()
        if directed and matrix.layout == sys.modules["torch"].sparse_csr:
            arrays = matrix.crow_indices(), matrix.col_indices(), matrix.values() if weighted else None
            return from_csr(*arrays, symmetric=False, on_host=on_host)
        entries = matrix.to_sparse_coo().coalesce()
        (sources, targets), values = entries.indices(), entries.values()
    else:
        if directed:
            csr = matrix.tocsr()
            arrays = csr.indptr, csr.indices, csr.data if weighted else None
            return from_csr(*arrays, symmetric=False, on_host=on_host)
        entries = matrix.tocsr().tocoo()
        sources, targets, values = entries.row, entries.col, entries.data
    weights = values if weighted else None
    return from_edges(sources, targets, weights, vertices=vertices, directed=directed, on_host=on_host)


def _from_dense(matrix: Array, directed: bool, weighted: bool, on_host: bool) -> Converted:
    vertices = order_of(matrix)
    if isinstance(matrix, np.ndarray):
        matrix = np.asarray(np.ma.filled(matrix, 0))
    is_arc = (matrix != 0) & (matrix != np.inf)
    sources, targets = library_of(matrix).module.where(is_arc)
    weights = matrix[is_arc] if weighted else None
    return from_edges(sources, targets, weights, vertices=vertices, directed=directed, on_host=on_host)


def _is_sparse_of(module: str, data: object) -> bool:
    return module in sys.modules and bool(sys.modules[module].issparse(data))


def from_object(data: Array, *, directed: bool | None, weight: str | None, on_host: bool) -> Converted:
    if callable(weight) or isinstance(weight, bool):
        raise TypeError(f"weight must be the name of an attribute, or None, not {weight!r}")
    if is_instance(data, "networkx", "Graph"):
        return _from_networkx(data, directed, weight)
    directed, weighted = directed is None or bool(directed), weight is not None
    if _is_sparse_of("scipy.sparse", data):
        return _from_scipy(data, directed, weighted)
    is_tensor = is_instance(data, "torch", "Tensor")
    if _is_sparse_of("cupyx.scipy.sparse", data) or (
        is_tensor and data.layout != sys.modules["torch"].strided
    ):
        return _from_other_sparse(data, directed, weighted, on_host)
    if is_tensor or isinstance(data, np.ndarray) or is_instance(data, "cupy", "ndarray"):
        return _from_dense(data, directed, weighted, on_host)
    raise TypeError(
        f"a graph is made from a sparse matrix, a square array or a NetworkX graph, not from a "
        f"{type(data).__name__}; see also Graph.from_edges, Graph.from_csr and brushfire.read"
    )
