"""Graphs from files."""

import os
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import numpy as np

from . import _native
from ._convert import Converted
from ._errors import InputError, ResourceError
from ._graph import ArrayLibrary, Backend, Graph, check_placement, choice
from ._labels import Labels
from ._unpack import unpack

_VALUE = r"\b(?:abs|adjlist|comma|dimacs|edges|imag|matrix|none|point|real|sum|unit)\b"
_COMMAND_OPTION = re.compile(
    r"(?<![\w'\"/-])--(bipartite|decimal|drop-zeros|duplicates|format|header|member|reverse|separator|text-ids"
    rf"|undirected|weights|(?:source|target|weight)-column)(?: (\d+\b|{_VALUE}(?:(?:,| or) {_VALUE})*))?"
)


def _in_python_terms(message: str) -> str:
    """The loaders name the command's options, which are `read`'s arguments."""

    def argument(match: re.Match[str]) -> str:
        name = match[1].replace("-", "_")
        return f"{name}=" + re.sub(_VALUE, r"'\g<0>'", match[2]) if match[2] else f"`{name}`"

    return _COMMAND_OPTION.sub(argument, message)


@contextmanager
def _for_the_loaders(path: Path, member: str | None, options: _native.LoadOptions) -> Iterator[Path]:
    """An absolute path, since to them "-" is standard input. A file that cannot be opened raises OSError."""
    if not _native.UNPACKS:
        with tempfile.TemporaryDirectory(prefix="brushfire-") as folder:
            yield unpack(path, member, Path(folder)).absolute()
        return
    if not path.is_fifo():  # whose writer would take a close for the end
        path.open("rb").close()
    options.set_member(os.fsencode(member or ""))
    yield path.absolute()


def labels_of(loaded: _native.Loaded, wanted: bool | None) -> Labels | None:
    ids = loaded.ids()
    if wanted is None:
        # A matrix's rows count from 0 in Python, as they do after scipy.io.mmread.
        wanted = loaded.has_own_ids or not isinstance(ids, range)
    return Labels(tuple(ids) if isinstance(ids, list) else ids) if wanted else None


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    member: str | None = None,
    labels: bool | None = None,
    weights: Literal["abs", "real", "imag", "unit"] | None = None,
    duplicates: Literal["min", "sum"] = "min",
    drop_zeros: bool = False,
    undirected: bool = False,
    reverse: bool = False,
    bipartite: bool = False,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight_column: str | int | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | Literal["none"] | None = None,
    text_ids: bool = False,
    backend: Backend = "auto",
    arrays: ArrayLibrary | None = None,
    indexes: bool = True,
) -> Graph:
    """Reads a graph from a file in any of the formats below, compressed or not.

    Where a file names its vertices, as an edge list does, their ids become the labels. The rows of a matrix
    without names, and the vertices of METIS and GAP, count from 0, as after `scipy.io.mmread`. `backend`,
    `arrays` and `indexes` are as for `Graph`. A plain .bfg file is mapped, so it must not be overwritten in
    place while the graph or its labels live. A guess that may be wrong draws a warning.

    Args:
        path: Its extension tells the format, unless its first bytes do.
        format: "mtx", "edges", "dimacs", "metis", "sg", "wsg", "bfg", "graphml", "gml", "pajek", "tntp",
            "matrix" (a table with a cell for each pair), "adjlist" or "npz".
        member: The file to take from a tar or zip archive.
        labels: True keeps the ids of any format, and False counts any from 0.
        weights: How a value becomes a weight. Complex values need it.
        duplicates: How parallel arcs merge.
        drop_zeros: Take a value of 0 for no arc.
        undirected: Add each arc's mirror.
        reverse: Turn each arc round.
        bipartite: Make the rows and then the columns of any matrix the vertices, joined by its entries.
        source_column: In an edge list, a name in the header or a number from 1.
        target_column: Likewise.
        weight_column: Likewise, or the name of an attribute of the edges, or "none".
        separator: One character. A space stands for any run of blanks.
        decimal: The decimal mark.
        header: The line of the header, from 1, or "none".
        text_ids: Keep ids as text even if they are numbers.

    Raises:
        InputError: The file is malformed, and the message names its line; or several columns could be
            the weight.
        OSError: It cannot be opened.
    """
    check_placement(backend, arrays)
    if separator is not None and (len(separator) != 1 or separator not in " \t,;|:/^~&"):
        raise InputError(f"separator={separator!r} is none of a space, a tab and , ; | : / ^ ~ &")
    if header not in (None, "none") and not (isinstance(header, int | np.integer) and 1 <= header < 2**63):
        raise InputError(f"header={header!r} is neither a line from 1 nor 'none'")
    options = _native.LoadOptions()
    if format is not None:
        options.set_format(str(format))
    options.set_graph(
        choice("weights", weights, (None, "abs", "real", "imag", "unit")),
        choice("duplicates", duplicates, ("min", "sum")),
        *map(bool, (drop_zeros, undirected, reverse, bipartite)),
    )
    options.set_table(
        ["" if column is None else str(column) for column in (source_column, target_column, weight_column)],
        separator or "",
        ("", ".", ",")[choice("decimal", decimal, (None, "point", "comma"))],
        0 if header == "none" else header,
        bool(text_ids),
    )

    given = Path(path)
    with _for_the_loaders(given, member, options) as opened:
        try:
            loaded = _native.load(os.fsencode(opened), options)
        except (InputError, ResourceError) as error:
            cause = str(error).removeprefix(str(opened))
            joint = "" if cause.startswith((": ", ", member ")) else ": "
            raise type(error)(f"{given}{joint}{_in_python_terms(cause)}") from None
    for warning in loaded.warnings:
        warnings.warn(f"{given}: {_in_python_terms(warning)}", stacklevel=2)
    rows = loaded.rows
    converted = Converted(rows, labels=labels_of(loaded, labels), directed=rows.directed)
    return Graph(converted, backend=backend, arrays=arrays, indexes=indexes)
