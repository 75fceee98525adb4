"""How a shinobi stands: the summary's keys, and the card that people see."""

from typing import Any

from dicefight.core.story.cards import Card, Gauge, Tag
from dicefight.core.text.words import counted
from dicefight.rulebooks.shinobi.clauses import UNTIL, doings
from dicefight.rulebooks.shinobi.state import Battle, Effect, Shinobi

_MARKS = {
    "groggy": Tag("groggy", "−2 until their next turn", "bad"),
    "hidden": Tag("hidden", tone="good"),
    "stacked": Tag("stacked", "a turn in hand", "good"),
    "turn-spent": Tag("turn-spent", "skips the next turn", "bad"),
    "wounded": Tag("wounded", "−2 to rolls", "bad"),
}


def _conditions(fighter: Shinobi) -> list[str]:
    if fighter.in_fight:
        return sorted([*fighter.marks, *(["stunned"] if fighter.stun else [])])
    return sorted([fighter.status_word or fighter.gone, *(["wounded"] if "wounded" in fighter.marks else [])])


def status(battle: Battle, fighter: Shinobi) -> dict[str, Any]:
    stun = fighter.stun if fighter.in_fight else None
    return {
        "hp": fighter.hp,
        "cp": fighter.cp,
        "stun_dc": stun.dc if stun else None,
        "stun_rounds": stun.rounds if stun else None,
        "conditions": _conditions(fighter),
    }


def card(battle: Battle, fighter: Shinobi) -> Card:
    sheet = fighter.sheet
    caption = ", ".join(
        filter(None, [sheet.rank, sheet.clan, sheet.village, fighter.owner and f"{fighter.owner}'s summon"])
    )
    gauges = [
        Gauge("HP", fighter.hp, fighter.hp_pool),
        *([Gauge("CP", fighter.cp, fighter.cp_pool)] if fighter.cp_pool else []),
    ]
    if not fighter.in_fight:
        words = [fighter.how_left if each == "yielded" else each for each in _conditions(fighter)]
        return Card(caption, gauges, [Tag(each, tone="plain" if each == "absent" else "bad") for each in words])
    tags = []
    if stun := fighter.stun:
        terms = [stun.kind, "" if stun.dc is None else f"DC {stun.dc}", counted(stun.rounds, "round")]
        tags.append(Tag("stunned", ", ".join(filter(None, terms)), "bad"))
    for condition, rounds in fighter.marks.items():
        usual = _MARKS[condition]
        tags.append(usual if rounds is None else Tag(condition, _turns_left(rounds), usual.tone))
    tags += [_tag(each) for each in fighter.effects if not each.passive]
    tags += [Tag(name) for name in dict.fromkeys(each.name for each in fighter.effects if each.passive)]
    return Card(caption, gauges, tags)


def _turns_left(rounds: int) -> str:
    return f"for {counted(rounds, 'round')}" if rounds else "to the end of this turn"


def _tag(effect: Effect) -> Tag:
    details = [
        doings(effect),
        UNTIL.get(effect.until, ""),
        f"{effect.upkeep} CP a turn" if effect.upkeep else "",
        "" if effect.rounds is None else _turns_left(effect.rounds),
    ]
    return Tag(effect.name, ", ".join(filter(None, details)), "good" if effect.user else "bad")
