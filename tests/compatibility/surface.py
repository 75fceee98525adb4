"""What a program can rely on, as one fact to a line. Run this module to add new ones to the record.

A line is never changed or removed once it is released, since that is a break.
"""

import inspect
from pathlib import Path

from typer.main import get_command

import dicefight
from dicefight.cli.main import app
from dicefight.rulebooks import all_rulebooks
from dicefight.web.app import create_app
from dicefight.web.pages.routers import ROUTERS

RECORD = Path(__file__).with_name("surface.txt")


def _kind(schema):
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return "|".join(map(_kind, schema["anyOf"]))
    inner = schema.get("items") or schema.get("additionalProperties")
    return schema.get("type", "any") + (f"[{_kind(inner)}]" if isinstance(inner, dict) else "")


def _typed(name, schema):
    yield f"{name}: {_kind(schema)}"
    for each in (schema, *schema.get("anyOf", ())):
        yield from (f"{name} may be {value}" for value in each.get("enum", ()))


def _http():
    described = create_app(None).openapi()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            name, parameters = f"{method.upper()} {path}", [p for p in route.get("parameters", ()) if p["in"] != "path"]
            bodies = {"takes": route.get("requestBody", {})} | {k: v for k, v in route["responses"].items() if k < "3"}
            shapes = (
                f"{k} {' '.join(_kind(c.get('schema', {})) for c in v.get('content', {}).values()) or '-'}"
                for k, v in bodies.items()
            )
            needed = [each["name"] for each in parameters if each["required"]] + ["body"] * bodies["takes"].get(
                "required", False
            )
            yield f"{name} needs {needed}, {', '.join(shapes)}"
            for each in parameters:
                yield from _typed(f"{name} ?{each['name']}", each["schema"])
    for name, schema in described["components"]["schemas"].items():
        required = schema.get("required", [])
        if schema.get("additionalProperties") is False:  # a request, which must not come to need more
            yield f"{name} needs {required}"
        for key, each in schema.get("properties", {}).items():
            yield from _typed(f"{name}.{key}{'' if key in required else '?'}", each)
    yield from (f"page {route.path}" for router in ROUTERS for route in router.routes if "GET" in route.methods)


def _commands(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield f"{name} needs {[each.opts[0] for each in command.params if each.required]}"
    yield from (f"{name} argument {place}: {each.name}" for place, each in enumerate(arguments, 1))
    for each in (each for each in command.params if each not in arguments):
        yield from (f"{name} {flag}{'' if each.is_flag else ' VALUE'}" for flag in (*each.opts, *each.secondary_opts))
    for word, each in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", each)


def _python():
    for name in dicefight.__all__:
        kind = getattr(dicefight, name)
        yield from (f"class {name} is a {base.__name__}" for base in kind.__mro__[1:-1])
        for key, member in vars(kind).items():
            if isinstance(member, property):
                yield f"{name}.{key}: {inspect.signature(member.fget).return_annotation}"
            elif inspect.isfunction(member) and (key == "__init__" or key[0] != "_"):
                signature = inspect.signature(member)
                parameters = [*signature.parameters.values()][1:]
                needed = [each.name for each in parameters if each.default is each.empty]
                yield f"{name}.{key} needs {needed} -> {signature.return_annotation}"
                yield from (
                    f"{name}.{key} {'keyword' if p.kind is p.KEYWORD_ONLY else at}: {p}"
                    for at, p in enumerate(parameters, 1)
                )


def _rulebooks():
    """Users' files are written in these keys and verbs, and stored events go by these names."""
    for book in all_rulebooks():
        yield from (f"{book.key} key {key}" for form in (book.sheet, book.options) for key in form.known_keys())
        yield from (f"{book.key} verb {verb}" for verb in book.verbs)
        yield from (f"event {_home(kind)} {kind.__name__}" for kind in book.narrator.kinds)


def _home(event):
    package = event.__module__.split(".")
    return package[2] if package[1] == "rulebooks" else package[1]


def facts():
    return {*_http(), *_commands("dicefight", get_command(app)), *_python(), *_rulebooks()}


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text("".join(f"{each}\n" for each in sorted(recorded() | facts())), encoding="utf-8")
