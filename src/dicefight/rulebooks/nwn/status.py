"""How a character stands: the summary's keys, and the card that people see."""

from typing import Any

from dicefight.core.story.cards import Card, Gauge, Spot, Tag
from dicefight.core.text.words import counted
from dicefight.rulebooks.nwn.conditions import CONDITIONS, FOR_ONE_TURN
from dicefight.rulebooks.nwn.magic import spellbook
from dicefight.rulebooks.nwn.magic.spells import REACH
from dicefight.rulebooks.nwn.narration import lasting
from dicefight.rulebooks.nwn.state import Character, Combat, Effect


def _how_out(fighter: Character) -> str:
    return fighter.status_word or fighter.fallen


def status(combat: Combat, fighter: Character) -> dict[str, Any]:
    conditions = sorted({effect.name for effect in fighter.effects}) if fighter.in_fight else [_how_out(fighter)]
    counts = {"hits": fighter.hits, "position": fighter.position, "smites": fighter.smites}
    known = (
        [name for name in spellbook.castable(combat, fighter) if name not in fighter.spells] if fighter.known else []
    )
    shown = {**counts, "spells": sorted([*fighter.spells, *known]), "conditions": conditions}
    if fighter.known:
        shown["slots"] = list(fighter.slots)
    if fighter.potions or fighter.sheet.potions:
        shown["potions"] = fighter.potions
    return shown


def card(combat: Combat, fighter: Character) -> Card:
    sheet = fighter.sheet
    caption = " / ".join(f"{name} {level}" for name, level in sheet.classes.items())
    if fighter.owner:
        caption = f"{fighter.owner}'s summon"
    gauges = [Gauge("Hits taken", fighter.hits, max(sheet.limit, fighter.hits, 1))]
    if not fighter.in_fight:
        return Card(caption, gauges, [Tag(fighter.how_left or fighter.fallen, tone="bad")], Spot(fighter.position, 0))
    tags = [_tag(combat, effect) for effect in fighter.effects]
    tags += [Tag(counted(fighter.smites, "smite"))] if fighter.smites else []
    tags += [Tag(counted(len(fighter.spells), "spell"))] if fighter.spells else []
    if fighter.known:
        tags.append(Tag(counted(sum(fighter.slots), "slot"), "/".join(map(str, fighter.slots))))
    if fighter.potions:
        tags.append(Tag(counted(fighter.potions, "potion")))
    if sheet.lays_on_hands and not fighter.laid_hands:
        tags.append(Tag("lay on hands"))
    if resistance := fighter.spell_resistance:
        tags.append(Tag(f"spell resistance {resistance}"))
    tags += ([Tag("epic dodge")] if fighter.epic_dodge else []) + (
        [Tag("defensive roll")] if fighter.defensive_roll else []
    )
    return Card(caption, gauges, tags, Spot(fighter.position, REACH, sheet.range if fighter.can_shoot else 0))


def _tag(combat: Combat, effect: Effect) -> Tag:
    ends = [f"{counted(effect.uses, 'use')} left"] if effect.uses else []
    if effect.absorbs:
        ends.append(f"{counted(effect.absorbs, 'circle')} left")
    if effect.until and (rounds := effect.until.round - combat.round) >= 100:
        ends.append(f"for {lasting(rounds)}")
    elif effect.until:
        place = f"{effect.until.place}'s turn in " if effect.until.place else ""
        ends.append(f"until {place}round {effect.until.round}")
    elif effect.name in FOR_ONE_TURN:
        ends.append("loses the next turn")
    lasts = "until picked up" if effect.name == "disarmed" else "for the fight"
    good = effect.condition.good if effect.name in CONDITIONS else sum(effect.bonuses.values()) >= 0
    return Tag(effect.name, ", ".join(ends) or lasts, "good" if good else "bad")
