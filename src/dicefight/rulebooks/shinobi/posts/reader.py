"""Reading one jutsu's write-up, line by line, and saying what each line was taken to mean."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from dicefight.core.rules.write_ups import LineRead, Understood, WriteUpReader, Written
from dicefight.core.text.words import listed, quoted, tidy
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.posts import assembly, layouts
from dicefight.rulebooks.shinobi.posts.assembly import Plan
from dicefight.rulebooks.shinobi.posts.headers import HEADERS, read_key
from dicefight.rulebooks.shinobi.posts.labels import DESCRIPTION, HOLD_EFFECTS, PROSE, STEP, role_of, step_of
from dicefight.rulebooks.shinobi.posts.sentences import Said, merge, read_effect
from dicefight.rulebooks.shinobi.posts.steps import level_out, read_step

_NOTE_LENGTH = 500
_EMPTY = ("", "-", "–", "—", "n/a", "none", "none.")
_USES = {"attack": "an attack", "defence": "a defence", "escape": "an escape", "passive": "always on"}
_KEYS_IN_WORDS = {
    "type": "{}",
    "element": "{}",
    "rank": "rank {}",
    "cp": "{} CP",
    "also": "also a {}",
    "_supplementary": "supplementary",
    "_base": "the rank's base damage",
    "_bodily": "rolls STR or DEX",
    "no_base": "no base damage",
    "no_bonus": "no damage bonuses",
    "on_ally": "can be used on a teammate",
    "stun_holds": "a hit does not end the stun",
    "_bought": "bought, so it costs no CP",
    "_learnt_at": "learnt as a {}, which a fight does not check",
    "_starts_with": "starts with {}, which a fight does not check",
}


def _said(line: Written) -> list[Said]:
    role = role_of(line.label)
    if line.text.strip().lower() in _EMPTY or role in (PROSE, DESCRIPTION, "note"):
        return []
    if role == STEP:
        return read_step(line.text, step_of(line.label) or {})
    if role in HOLD_EFFECTS:
        return read_effect(line.text)
    if role in HEADERS:
        return HEADERS[role](tidy(line.text))
    if role:
        return read_key(role, line.label, line.text)
    said = read_effect(f"{line.label} {line.text}")  # such as `Upkeep: 2 CP`
    return said if all(each.understood for each in said) else [Said(f"{line.label}: {line.text}")]


def _jutsu(said: Sequence[Said], plan: Plan) -> Jutsu | None:
    """A jutsu that has only what some clauses say, or None if their values are not allowed."""
    keys: dict[str, Any] = {}
    for each in said:
        merge(keys, each.keys)
    values = assembly.values_of(keys, [clause for each in said for clause in each.clauses], plan)
    try:
        return Jutsu.model_validate({**values, "name": "any", "type": "ninjutsu", "use": plan.use})
    except ValidationError:
        return None


def _merged(said: Sequence[Said]) -> dict[str, Any]:
    """The keys of all the clauses. One that contradicts an earlier one is given up."""
    keys: dict[str, Any] = {}
    for each in said:
        if not merge(keys, each.keys):
            each.give_up()
    return keys


def _planned(said: Sequence[Said], effects: Sequence[Said], has_steps: bool) -> Plan:
    """Settles what the jutsu is, giving up each clause of its effects that such a jutsu cannot have."""
    plan = assembly.plan_of(_merged(said), said, has_steps)
    for each in said:
        if not assembly.fits(each, plan) or (each in effects and each.understood and not _jutsu([each], plan)):
            cost = {key: each.keys[key] for key in ("cp",) if key in each.keys and "_per" in each.keys}
            each.give_up()
            each.keys = cost  # a price for each of something is still the least that it costs
    return assembly.plan_of(_merged(said), said, has_steps)


def _in_words(line: Written, said: Sequence[Said], plan: Plan) -> list[str]:
    role = role_of(line.label)
    if role in (PROSE, DESCRIPTION, "note") and line.text:
        return ["a note" if role == "note" else "description, not an effect"]
    keys = {key: value for each in said for key, value in each.keys.items()}
    words = [keys["name"]] if "name" in keys else []
    if "use" in keys or "_attack" in keys:
        words.append(_USES.get(plan.use, f"used to {plan.use}"))
    if jutsu := _jutsu(said, plan):
        keys |= jutsu.changed() | {"type": keys.get("type"), "cp": jutsu.cp}
        words += [phrase.format(keys[key]) for key, phrase in _KEYS_IN_WORDS.items() if keys.get(key)]
        adds_base = jutsu.damage and plan.use == "attack" and plan.type in ("taijutsu", "kenjutsu")
        words += [_KEYS_IN_WORDS["_base"]] if adds_base and not plan.keys.keys() & {"_base", "_tool", "no_base"} else []
        words += [f"rolls {jutsu.stat.upper()}"] if jutsu.stat else []
        words += [*jutsu.tags, *(each.replace("−99 ", "no ").replace("+99 ", "all ") for each in jutsu.summary)]
    plain = [f"{role.replace('_', ' ')} {line.text}"] if role not in (*HOLD_EFFECTS, "") else []
    return words or (plain or ["nothing to apply"] if any(each.understood for each in said) else [])


def _warnings(values: Mapping[str, Any], plan: Plan, unread: Sequence[str], says_what_it_does: bool) -> list[str]:
    found = []
    if unread:
        found.append(f"has words that were not understood, which are kept as its note: {listed(map(quoted, unread))}")
    if not says_what_it_does and plan.type in ("ninjutsu", "genjutsu"):
        found.append("does nothing by itself, since no effect was read")
    if any(each.get("on") == "target" and "lasts" not in each for each in values.get("clauses", ())):
        found.append("does not say how long it hinders its target, so that lasts the whole fight")
    if "type" in values and not plan.keys.keys() & {"type", "_tool", "_supplementary"} and plan.use == "attack":
        found.append(f"does not say its type, so it is taken for a {plan.type}")
    if plan.keys.get("_up_to") and "_per" not in plan.keys:
        found.append("always makes all its strikes, since they cost no more")
    return [f"the jutsu {quoted(str(values.get('name', '')))} {each}." for each in found]


def read(lines: Sequence[Written]) -> Understood:
    roles = [role_of(line.label) for line in lines]
    by_line = [_said(line) for line in lines]
    rows = list(zip(lines, roles, by_line, strict=True))
    level_out([(step_of(line.label) or {}, each) for line, role, said in rows if role == STEP for each in said])
    everything = [each for said in by_line for each in said]
    effects = [each for _, role, said in rows if role in (*HOLD_EFFECTS, "") for each in said]
    # With no effect line, a description is all that a DM has to rule by.
    noted = ("note",) if effects else ("note", DESCRIPTION)
    notes = [tidy(line.text) for line, role, _ in rows if role in noted and line.text]
    is_tool = any(line.label.lower() in ("df", "thrown damage") for line in lines) and "type" not in roles
    hints = [Said("", understood=True, keys={"_tool": True})] if is_tool else []
    hints += [Said(each) for each in notes if not effects and "damage" not in roles]
    plan = _planned([*everything, *hints], effects, STEP in roles)
    clauses = [clause for each in everything for clause in each.clauses]
    values = assembly.values_of(plan.keys, clauses, plan) | {"use": plan.use}
    if "type" in roles or effects:
        values["type"] = plan.type
    if STEP in roles and plan.use != "attack" and "type" not in roles and not is_tool:
        values.setdefault("tags", ["clan"])
    unread = [
        f"{line.label}: {each.text}" if role == STEP else each.text
        for line, role, said in rows
        for each in said
        if not each.understood
    ]
    warnings = _warnings(values, plan, unread, any(each.understood for each in effects) or _has_mechanics(values))
    if note := tidy("; ".join([*unread, *notes])):
        values["note"] = note if len(note) <= _NOTE_LENGTH else f"{note[: _NOTE_LENGTH - 1]}…"
        warnings += [f"its note was cut to {_NOTE_LENGTH} characters."] if len(note) > _NOTE_LENGTH else []
    shown = [
        LineRead(line, _in_words(line, said, plan), [e.text for e in said if not e.understood], role in HOLD_EFFECTS)
        for line, role, said in rows
    ]
    return Understood(values, shown, warnings)


def _has_mechanics(values: Mapping[str, Any]) -> bool:
    is_whole_use = values["use"] not in ("attack", "buff", "passive")
    return is_whole_use or bool(values.keys() & {"damage", "stun", "grants", "inflicts", "ongoing", "clauses"})


def holds_an_effect(cells: Sequence[Written]) -> bool:
    """Whether a table's row has an effect that its keys alone would lose.

    A column that is headed just `Effect` is the jutsu's note, unless that would make an attack of a block.
    """
    filled = [each for each in cells if each.text.strip().lower() not in _EMPTY]
    roles = {role_of(each.label) for each in filled}
    return any(
        each.label.strip().lower().removesuffix("s") != "effect"
        or ("use" not in roles and assembly.speaks_of_blocking(each.text, plainly="damage" in roles))
        for each in filled
        if role_of(each.label) in HOLD_EFFECTS
    )


JUTSU_READER = WriteUpReader(
    find=layouts.find,
    find_among_sheets=layouts.find,
    read=read,
    holds_an_effect=holds_an_effect,
    effect_label="PvP Effect",
    sheet_key="jutsu",
)
