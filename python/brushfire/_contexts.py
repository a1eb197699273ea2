"""The scratch memory of a graph's traversals, shared out among calls and threads.

A result stays in its context until it is read, so a caller who wants one route never pays for copying every
distance. Two contexts take turns, since a loop still holds its last result while it makes the next.
"""

import weakref
from collections.abc import Callable
from typing import TypeVar

from . import _native
from ._errors import ResourceError
from ._locks import Guarded

Result = TypeVar("Result")


class Tenant:
    """A result that may still lie in a context."""

    _context: _native.Context | None

    def _move_out(self) -> None:
        """Copies what it needs, and sets `_context` to None."""
        raise NotImplementedError


class _Slot:
    def __init__(self, context: _native.Context) -> None:
        self.context = context
        self.last: weakref.ref[Tenant] | None = None

    def tenant(self) -> Tenant | None:
        tenant = None if self.last is None else self.last()
        return tenant if tenant is not None and tenant._context is not None else None

    def vacate(self) -> None:
        if (tenant := self.tenant()) is not None:
            tenant._move_out()


class Contexts(Guarded):
    def __init__(self, prepared: _native.Prepared) -> None:
        self._prepared = prepared
        self._make_lock()
        self._idle: list[_Slot] = []  # the longest idle first
        self._most_tenants = 2

    def run(self, job: Callable[[_native.Context], Result]) -> Result:
        """Gives the job a context that nothing else is using."""
        try:
            return self._run_once(job)
        except ResourceError:
            if not self._shrink():
                raise
        return self._run_once(job)

    def _run_once(self, job: Callable[[_native.Context], Result]) -> Result:
        slot = self._take()
        try:
            slot.vacate()
            result = job(slot.context)
            slot.last = weakref.ref(result) if isinstance(result, Tenant) else None
            return result
        finally:
            with self._lock:
                self._idle.append(slot)

    def _take(self) -> _Slot:
        with self._lock:
            for place in reversed(range(len(self._idle))):
                if self._idle[place].tenant() is None:
                    return self._idle.pop(place)
            if len(self._idle) >= self._most_tenants:
                return self._idle.pop(0)
        return _Slot(_native.Context(self._prepared))

    def _shrink(self) -> bool:
        """Where memory holds only one context, lets go of the others. Says whether a retry has more room."""
        with self._lock:
            had_more = bool(self._idle) and (self._most_tenants > 1 or len(self._idle) > 1)
            self._most_tenants = 1
            del self._idle[1:]  # a tenant keeps its own context alive
            return had_more
