"""Arrays of edges or of rows as the engine's rows. Every other kind of input is brought to one of the two."""

import operator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from . import _native
from ._arrays import NUMPY, Array, Library, library_of, to_numpy
from ._columns import counted_vertex_column, offset_column, target_column, weight_column
from ._edges import Order, Sorted
from ._errors import InputError, warn
from ._labels import Labels

#: Ends are taken for ids, not for places, if they make so many vertices, and so many for each edge.
_SUSPECT_VERTICES, _SUSPECT_VERTICES_AN_EDGE = 2**22, 16


@dataclass
class Converted:
    rows: _native.HostRows | _native.DeviceRows | _native.Raster
    library: Library = field(default=NUMPY)  # the data's
    labels: Labels | None = None
    directed: bool = True
    order: Order = field(default_factory=Order)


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
    library: Library, sources: Array, targets: Array, weights: Array, vertices: int, directed: bool
) -> Converted:
    """Gives the same rows as the host's `from_edges`, with the array library's own sort."""
    xp = library.module
    sources, targets = (library.cast(ends, np.int64) & 0xFFFFFFFF for ends in (sources, targets))
    count, descending = len(sources), sources > targets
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
    converted = _view(library, offsets, library.cast(targets[order], np.int32), weights, not directed)
    if not directed:
        order = (xp.where(kept)[0] // 2)[order[(sources <= targets)[order]]]
    positions = library.cast(order, np.int32 if count < 2**31 else np.int64)
    return replace(converted, order=Sorted(positions, None if directed else descending[order]))


def _host_ends(data: Array) -> Array:
    """A column of ends, in which a number is a number however it was stored."""
    ends = to_numpy(data)
    if ends.dtype.kind == "f" and np.isnan(ends).any():  # a null makes reals of integers
        raise InputError("an edge's end is nan; leave out the edges that lack one")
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
    """The place of an edge in these columns is its place in the caller's own data."""
    if vertices is not None and not 0 <= (vertices := operator.index(vertices)) <= _native.MAX_VERTICES:
        raise InputError(f"there may be 0 to {_native.MAX_VERTICES} vertices, not {vertices}")
    owner = library_of(sources, targets, weights)
    library = _working_library(owner, on_host)
    labels = None
    if library.gpu is None:
        sources, targets, labels = _number_texts(_host_ends(sources), _host_ends(targets))
    if labels is not None and vertices is not None:
        raise InputError("the ends of these edges are labels, so `vertices` does not apply")
    sources, source_count = counted_vertex_column(library, sources, "the sources", vertices)
    targets, target_count = counted_vertex_column(library, targets, "the targets", vertices)
    weights = weight_column(library, weights)
    for name, column in (("targets", targets), ("weights", weights)):
        if column is not None and len(column) != len(sources):
            raise InputError(f"there are {len(sources)} sources but {len(column)} {name}")
    if vertices is None:
        vertices = max(source_count, target_count)
        if vertices > max(_SUSPECT_VERTICES, _SUSPECT_VERTICES_AN_EDGE * len(sources)):
            warn(
                f"the largest end of these {len(sources)} edges is {vertices - 1}, and each number up to it "
                "takes memory as a vertex. If the ends are ids, use Graph.from_frame; if not, pass `vertices`"
            )

    if library.gpu is not None and len(sources) > 0:
        with library.current():
            return _sort_on_gpu(library, sources, targets, weights, vertices, directed)
    weights = None if weights is None else to_numpy(weights)
    rows = _native.from_edges(to_numpy(sources), to_numpy(targets), weights, vertices, not directed)
    return Converted(rows.tuned(), owner if owner.gpu == library.gpu else NUMPY, labels, directed)
