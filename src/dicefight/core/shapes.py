"""Dataclasses to and from JSON values."""

from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")

_ADAPTERS: dict[type, TypeAdapter[Any]] = {}


def _adapter(kind: type[T]) -> TypeAdapter[T]:
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return _ADAPTERS[kind]


def dump(value: object, *, defaults: bool = True) -> dict[str, Any]:
    data: dict[str, Any] = _adapter(type(value)).serializer.to_python(value, mode="json", exclude_defaults=not defaults)
    return data


def load(kind: type[T], data: object) -> T:
    """Builds a `kind` from JSON values. A key that it does not have is an error, so that nothing is lost unseen."""
    loaded: T = _adapter(kind).validator.validate_python(data, extra="forbid")
    return loaded
