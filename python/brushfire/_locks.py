"""Locks that survive a fork."""

import os
import threading
import weakref


class Guarded:
    """Has a lock. A forked child gets a new one, since the thread that held it is not there to release it."""

    def _make_lock(self) -> None:
        self._lock = threading.RLock()
        _living.add(self)


_living: weakref.WeakSet[Guarded] = weakref.WeakSet()


def _renew_locks() -> None:
    for guarded in list(_living):
        guarded._make_lock()


os.register_at_fork(after_in_child=_renew_locks)
