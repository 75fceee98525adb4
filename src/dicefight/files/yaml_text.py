"""YAML in which every value stays text, so that a fighter named `No` or `007` keeps that name.

The field that receives a value decides what it means.
"""

from typing import Any

import yaml

from dicefight.files.unique_keys import unique_keys

_CURLY = {"“": "”", "‘": "’"}


class _Loader(yaml.BaseLoader):
    def construct_scalar(self, node: Any) -> Any:
        text = node.value
        if node.style is not None:
            return text
        if len(text) > 1 and _CURLY.get(text[0]) == text[-1]:
            return text[1:-1]
        return None if text in ("", "~", "null") else text

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
            raise ValueError(f"a key on line {node.start_mark.line + 1} is not text")
        own = unique_keys((key.value.strip(), self.construct_object(value, deep)) for key, value in node.value)
        merged = own.pop("<<", [])
        for inherited in merged if isinstance(merged, list) else [merged]:
            if not isinstance(inherited, dict):
                raise ValueError(f"the << on line {node.start_mark.line + 1} does not name a table")
            own = inherited | own
        return own


def load_yaml(text: str) -> Any:
    # Indents that were pasted from a web page are non-breaking spaces, which YAML would read as part of the key.
    lines = [line.replace("\u00a0", " ") if "|" not in line else _plain_before_emote(line) for line in text.split("\n")]
    try:
        return yaml.load("\n".join(lines), _Loader)
    except yaml.YAMLError as error:
        raise ValueError(str(error).replace('in "<unicode string>", ', "at ")) from None


def _plain_before_emote(line: str) -> str:
    words, bar, emote = line.partition("|")
    return words.replace("\u00a0", " ") + bar + emote
