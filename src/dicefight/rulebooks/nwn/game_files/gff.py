"""BioWare's Generic File Format, as far as a character's file needs it.

A file is a tree of structs, whose fields point into shared tables. Those pointers can loop or overlap, so nothing is
read until it is asked for: the depth is what the caller walks, and every field and list item counts against one budget.
"""

from dataclasses import dataclass
from struct import calcsize, unpack_from

from dicefight.core import limits
from dicefight.core.errors import SetupError

_HEADER = "<8x12I"
_NUMBERS = {0: "<B", 1: "<b", 2: "<H", 3: "<h", 4: "<I", 5: "<i"}  # by type. These are held in the field itself
_STRING, _RESREF, _LOCALISED, _LIST = 10, 11, 12, 15
_MOST_TEXT, _MOST_LANGUAGES = 1_000, 32


def _damaged() -> SetupError:
    return SetupError("The file is damaged: a part of it points outside itself. Export the character again.")


@dataclass(frozen=True)
class _Section:
    data: memoryview

    def read(self, shape: str, at: int) -> tuple[int, ...]:
        if at + calcsize(shape) > len(self.data):
            raise _damaged()
        return unpack_from(shape, self.data, at)

    def text(self, at: int, length: int) -> bytes:
        if at + length > len(self.data):
            raise _damaged()
        return bytes(self.data[at : at + min(length, _MOST_TEXT)])


class GffFile:
    def __init__(self, data: bytes) -> None:
        if len(data) < calcsize(_HEADER):
            raise SetupError("The file is cut short, within its header. Copy it again.")
        header, sections = unpack_from(_HEADER, data), []
        for offset, count, size in zip(header[::2], header[1::2], (12, 12, 16, 1, 1, 1), strict=True):
            if count and (end := offset + count * size) > len(data):
                raise SetupError(
                    f"The file is cut short: it has {len(data):,} bytes, and needs {end:,}. Copy it again."
                )
            sections.append(_Section(memoryview(data)[offset : offset + count * size]))
        self.structs, self.fields, self.labels, self.field_data, self.field_indices, self.list_indices = sections
        self._steps_left = limits.GAME_FILE_VALUES

    @property
    def root(self) -> "Struct":
        return Struct(self, 0)

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise SetupError(f"The file is damaged, or holds more than {limits.GAME_FILE_VALUES:,} values.")


class Struct:
    """A field that is absent, or of another type than the one asked for, reads as nothing."""

    def __init__(self, file: GffFile, index: int) -> None:
        self._file = file
        self.id, first, count = file.structs.read("<3I", 12 * index)
        file.spend(1 + count)
        self._fields: dict[str, tuple[int, int]] = {}  # by label: its type, and its own index
        for field in (first,) if count == 1 else file.field_indices.read(f"<{count}I", first) if count else ():
            kind, label = file.fields.read("<2I", 12 * field)
            self._fields[file.labels.text(16 * label, 16).partition(b"\0")[0].decode("latin-1")] = kind, field

    def __contains__(self, label: str) -> bool:
        return label in self._fields

    def _offset(self, label: str, *kinds: int) -> int | None:
        kind, field = self._fields.get(label, (-1, 0))
        return self._file.fields.read("<I", 12 * field + 8)[0] if kind in kinds else None

    def stated(self, label: str) -> int | None:
        kind, field = self._fields.get(label, (-1, 0))
        return self._file.fields.read(_NUMBERS[kind], 12 * field + 8)[0] if kind in _NUMBERS else None

    def number(self, label: str) -> int:
        return self.stated(label) or 0

    def text(self, label: str) -> bytes:
        """The bytes of a string or of a resource's name. The file does not say how they are encoded."""
        data = self._file.field_data
        if (at := self._offset(label, _STRING)) is not None:
            return data.text(at + 4, data.read("<I", at)[0])
        if (at := self._offset(label, _RESREF)) is not None:
            return data.text(at + 1, data.read("<B", at)[0])
        return b""

    def translations(self, label: str) -> dict[int, bytes]:
        """A localised string, by the game's number for each language. A stock text has none."""
        if (at := self._offset(label, _LOCALISED)) is None:
            return {}
        data, found = self._file.field_data, dict[int, bytes]()
        count, at = data.read("<I", at + 8)[0], at + 12
        for _ in range(min(count, _MOST_LANGUAGES)):
            language_and_gender, length = data.read("<2I", at)
            if text := data.text(at + 8, length):
                found.setdefault(language_and_gender // 2, text)
            at += 8 + length
        return found

    def structs(self, label: str) -> list["Struct"]:
        if (at := self._offset(label, _LIST)) is None:
            return []
        [count] = self._file.list_indices.read("<I", at)
        return [Struct(self._file, index) for index in self._file.list_indices.read(f"<{count}I", at + 4)]
