"""An attribute that is worked out at first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")


class lazy(Generic[_T]):
    """As `cached_property`, whose lock on Python 3.11 is shared by all instances: one slow call would hold up all."""

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, _owner: type) -> _T:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
