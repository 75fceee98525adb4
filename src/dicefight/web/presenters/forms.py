"""HTML forms for sheets and options, made from their models' JSON schemas."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile

from dicefight.core import limits
from dicefight.core.rules.sheets import Form, as_text
from dicefight.files.grids.reading import Upload

CLOCKS = (60, 120, 300, 900, 3600, 6 * 3600, 86_400, 2 * 86_400, 3 * 86_400, 7 * 86_400)  # on offer, in seconds
Schema = Mapping[str, Any]
Kind = Literal["text", "number", "check", "select", "list", "rows"]


class Posted:
    """A posted form's text values, and its files."""

    def __init__(self, form: FormData) -> None:
        self.form = form
        self._values: dict[str, list[str]] = {}
        for name, value in form.multi_items():
            if isinstance(value, str):
                self._values.setdefault(name, []).append(value.replace("\r\n", "\n"))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def __getitem__(self, name: str) -> str:
        return self._values.get(name, [""])[-1]

    def all(self, name: str) -> list[str]:
        return self._values.get(name, [])

    @cached_property
    def files(self) -> list[Upload]:
        """The uploaded files. A field in which no file was chosen is posted too, with no name."""
        chosen = [each for _, each in self.form.multi_items() if isinstance(each, UploadFile)]
        uploads = []
        for each in chosen:
            with each.file as spooled:
                uploads.append(Upload(spooled.read(), each.filename or ""))
        return [upload for upload in uploads if upload.name]

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].splitlines() if line.strip()]

    def number(self, name: str) -> int | None:
        return int(self[name]) if re.fullmatch(r"[0-9]{1,9}", self[name].strip()) else None

    def under(self, prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): self[name] for name in self._values if name.startswith(prefix)}

    def rows(self, prefix: str) -> list[str]:
        """The prefixes of the numbered rows under `prefix`."""
        numbers = {found[0] for name in self.under(f"{prefix}.") if (found := re.match(r"[0-9]{1,4}(?=\.)", name))}
        return [f"{prefix}.{number}" for number in sorted(numbers, key=int)]


async def read_posted(request: Request) -> Posted:
    return Posted(
        await request.form(max_files=limits.FILES_AT_ONCE, max_fields=20_000, max_part_size=limits.REQUEST_BYTES)
    )


Posting = Annotated[Posted, Depends(read_posted)]


@dataclass
class Field:
    key: str
    name: str
    label: str
    kind: Kind
    value: Any
    help: str = ""
    placeholder: str = ""
    options: Sequence[str] = ()  # to choose from, or for text to suggest
    common: bool = False
    fills: str = ""  # JSON: for each known value, the sibling fields that it sets
    catalogue: str = ""  # of the rulebook's, to pick from by search
    counted: bool = False  # picking an item again adds another of it
    rows: list[list["Field"]] = field(default_factory=list)
    library: Sequence[str] = ()  # ready-made rows


@cache
def schema_of(form: type[Form]) -> Schema:
    schema = form.model_json_schema()

    def resolved(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        variants = [each for each in part.get("anyOf", ()) if each.get("type") != "null"]
        if variants:  # of several types, text can hold any
            part = {**(variants[0] if len(variants) == 1 else {"type": "string"}), **part, "anyOf": ()}
        if "$ref" in part:
            part = {**schema["$defs"][part["$ref"].rpartition("/")[2]], **part}
        return {key: resolved(value) for key, value in part.items() if key not in ("$defs", "$ref")}

    whole: Schema = resolved(schema)
    return whole


def _kind(schema: Schema) -> Kind:
    if "enum" in schema:
        return "select"
    if schema.get("type") == "array":
        return "rows" if "properties" in schema.get("items", {}) else "list"
    kinds: dict[Any, Kind] = {"boolean": "check", "integer": "number"}
    return kinds.get(schema.get("type"), "text")


def in_full(value: object) -> str:
    """Writes a value as text, with all that a named row holds: nobody should accept a jutsu by its name alone."""
    if isinstance(value, list) and all(isinstance(row, Mapping) and "name" in row for row in value):
        held = [[f"{k.replace('_', ' ')} {as_text(v)}" for k, v in row.items() if k != "name"] for row in value]
        return ", ".join(f"{row['name']} ({', '.join(keys)})" for row, keys in zip(value, held, strict=True))
    return as_text(value)


def fields_of(schema: Schema, values: Mapping[str, Any], prefix: str) -> list[Field]:
    fields = []
    for key, part in schema["properties"].items():
        kind, default = _kind(part), part.get("default")
        value = values.get(key, None if kind in ("number", "text") else default)
        made = Field(key, f"{prefix}.{key}", part.get("label", key.replace("_", " ").capitalize()), kind, value)
        made.help, made.placeholder = part.get("description", ""), part.get("placeholder", as_text(default))
        made.common = part.get("common", False) or key in schema.get("required", ())
        made.options = part.get("enum") or part.get("examples") or list(part.get("fills", ()))
        made.fills = json.dumps(part["fills"]) if "fills" in part else ""
        made.catalogue, made.counted = part.get("catalogue", ""), part.get("counted", False)
        made.common |= bool(made.catalogue and value)
        if kind == "rows":
            made.rows = [fields_of(part["items"], row, f"{made.name}.{n}") for n, row in enumerate(value or ())]
            made.library = [row["name"] for row in part.get("library", ())]
        elif kind == "select" and default is None:
            made.options, made.value = ["", *made.options], value or ""
        elif kind != "check":
            made.value = as_text(value)
        fields.append(made)
    return fields


def values_of(schema: Schema, posted: Posted, prefix: str) -> dict[str, Any]:
    """What was filled in. A button that adds or removes a row takes effect here."""
    values: dict[str, Any] = {}
    for key, part in schema["properties"].items():
        name, kind = f"{prefix}.{key}", _kind(part)
        if kind == "rows":
            rows = [values_of(part["items"], posted, row) for row in posted.rows(name) if posted["remove"] != row]
            if posted["add"] == name:
                rows.append(next((row for row in part.get("library", ()) if row["name"] == posted[f"{name}-from"]), {}))
            values |= {key: rows} if rows else {}
        elif kind == "check" and name in posted:
            values[key] = posted[name] == "on"
        elif posted[name].strip() or (kind == "list" and name in posted):
            values[key] = posted[name].strip()
    return values
