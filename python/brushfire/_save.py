"""Graphs to files."""

import os
import re
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _native
from ._errors import warn
from ._labels import Labels, as_integers

#: The first of consecutive numbers; or an integer for each vertex; or a text in UTF-8.
_Ids: TypeAlias = int | npt.NDArray[Any] | list[bytes]

#: The number of the first vertex, in the formats that keep no ids.
_FIRST_VERTEX = {"mtx": 1, "sg": 0, "wsg": 0}


def ids_of(labels: Labels) -> tuple[_Ids, str | None]:
    """The labels as a file can hold them, and what they lose by it."""
    values = labels.values
    # Even a range goes as an array, since `read` takes consecutive ids in a .bfg file for no labels.
    if isinstance(values, range):
        return values.start + np.arange(len(values), dtype=np.int64), None
    if isinstance(values, np.ndarray):
        return values, None
    if (integers := as_integers(values)) is not None:
        return integers, None
    texts = [str(label).encode(errors="surrogateescape") for label in values]
    if len(set(texts)) < len(texts):
        return (
            0,
            "some labels read alike as texts, so all become numbers from 0, in the order of graph.labels",
        )
    for label in values:
        if not isinstance(label, str):
            return texts, f"labels such as {label!r} become texts, since a file holds only those or integers"
    return texts, None


def _count_from(labels: Labels, first: int) -> bool:
    ids, loss = ids_of(labels)
    return not loss and isinstance(ids, np.ndarray) and np.array_equal(ids, first + np.arange(len(ids)))


def _loss_in_edge_list(ids: _Ids) -> str | None:
    if not isinstance(ids, list):
        return None
    for text in ids:
        if not re.fullmatch(rb"[^\0\r\n]+", text):
            return f"`read` will refuse the label {text.decode(errors='replace')!r}; .bfg keeps it"
    if all(re.fullmatch(rb"[-+]?\d+(\.0*)?", text) for text in ids):
        return "the labels are texts that look like integers; read them with text_ids=True, or write .bfg"
    return None


def save(
    graph: _native.Prepared,
    labels: Labels | None,
    path: str | os.PathLike[str],
    format: str | None,
    *,
    directed: bool,
    real: bool,
) -> None:
    given = Path(path)
    given.parent.stat()  # a missing folder is an OSError, as for `read`
    target = os.fsencode(given.absolute())  # to the writers "-" is standard output
    format = _native.saved_format(target, format)
    first = _FIRST_VERTEX.get(format)
    ids: _Ids = first or 0
    loss = None
    if labels is not None and first is None:
        ids, loss = ids_of(labels)
        if format == "edges":
            loss = loss or _loss_in_edge_list(ids)
    elif labels is not None and first is not None and not _count_from(labels, first):
        loss = f"the labels become numbers from {first}, in their order; .bfg and edge lists keep them"
    for each in filter(None, [loss, *_native.save(graph, directed, real, ids, target, format)]):
        warn(f"{given}: {each}")
