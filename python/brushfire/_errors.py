"""The exceptions. The compiled module raises these too."""

from collections.abc import Hashable, Sequence


class InputError(ValueError):
    """The caller's data or arguments are at fault."""

    __module__ = "brushfire"


class NegativeCycleError(InputError):
    """A source reaches a cycle of negative weight. `cycle` lists its vertices in order."""

    __module__ = "brushfire"

    def __init__(self, message: str, cycle: Sequence[Hashable] = ()) -> None:
        super().__init__(message)
        self.cycle = list(cycle)


class ResourceError(RuntimeError):
    """The machine could not do the job: it has no GPU, or too little memory."""

    __module__ = "brushfire"
