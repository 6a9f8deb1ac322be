"""A handle, for direct code in Python 3."""
from typing import Generic, TypeVar

Val = TypeVar("Val")


class Handle(Generic[Val]):
    __slots__ = ("val",)

    def __init__(self, val: Val) -> None:
        self.val = val
