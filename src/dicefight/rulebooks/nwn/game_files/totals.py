"""Scores, saves and skills as the game shows them, from the parts that its files hold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from dicefight.rulebooks.nwn.checks import ABILITIES, SAVES, SKILLS, TOTALS, Ability, Save, modifier_of
from dicefight.rulebooks.nwn.game_files.equipment import Worn
from dicefight.rulebooks.nwn.game_files.gff import Struct
from dicefight.rulebooks.nwn.game_files.ids import CharacterClass, Feat, Race, ids

_SAVE_FIELDS = {
    "fortitude": ("FortSaveThrow", "fortbonus"),
    "reflex": ("RefSaveThrow", "refbonus"),
    "will": ("WillSaveThrow", "willbonus"),
}
_LEVELS_BEFORE_EPIC = 20
_LEAST_SCORE = 3


@dataclass
class Totals:
    character: Struct
    race: Race
    levels: Sequence[tuple[CharacterClass, int]]
    feats: Sequence[Feat]
    worn: Worn

    @cached_property
    def classes(self) -> dict[str, int]:
        levels: Counter[str] = Counter()
        for each, level in self.levels:
            levels[each.name] += level
        return dict(levels)

    @cached_property
    def scores(self) -> Mapping[Ability, int]:
        """The file's own numbers include the points from levels, and from feats such as Great Strength."""
        disciple = self.classes.get("red dragon disciple", 0)
        gains = [self.race.scores, *(gain for level, gain in ids().disciple_gains.items() if level <= disciple)]
        scores = {}
        for ability in ABILITIES:
            own = self.character.number(ability.title())
            added = sum(each.get(ability, 0) for each in gains) + self.worn.scores.get(ability, 0)
            scores[ability] = max(own + added, min(own, _LEAST_SCORE))
        return scores

    def rolled(self) -> dict[str, int]:
        """The saves; and initiative and each skill, where it is not just its ability's modifier."""
        ranks = dict(zip(SKILLS, (each.number("Rank") for each in self.character.structs("SkillList")), strict=False))
        totals: dict[str, int] = {save: self._save(save) for save in SAVES}
        for key in ("initiative", *SKILLS):
            if added := ranks.get(key, 0) + self._from_feats(key) + self.worn.skills.get(key, 0):
                totals[key] = self._modifier(TOTALS[key]) + added
        return totals

    @property
    def spell_resistance(self) -> int:
        own = 10 + self.classes.get("monk", 0) if self._has("diamond soul") else 0
        return max(own, self.worn.spell_resistance)

    @property
    def immunities(self) -> list[str]:
        return list(dict.fromkeys([*(feat.immunity for feat in self.feats if feat.immunity), *self.worn.immunities]))

    def _save(self, save: Save) -> int:
        """Gives a save's total. A player's file has the total, equipment included. A creature's has only the parts."""
        total_field, bonus_field = _SAVE_FIELDS[save]
        if (total := self.character.stated(total_field)) is not None:
            return total
        charisma = self._modifier("cha")
        parts = (
            self._base_save(save),
            self._modifier(TOTALS[save]),
            self._from_feats(save) + self._from_feats("saves"),
            max(0, charisma) if self._has("divine grace") else 0,
            charisma if self._has("dark blessing") else 0,
            self.classes.get("champion of torm", 0) // 2 if self._has("sacred defense") else 0,
            self.character.number(bonus_field),
        )
        return sum(parts)

    def _base_save(self, save: Save) -> int:
        """Adds up what the classes give to a save.

        A creature's file does not give the order of its levels, so each class is taken whole, as it is listed.
        """
        base, left = 0, _LEVELS_BEFORE_EPIC
        for each, level in self.levels:
            if counting := min(level, left):
                base += 2 + counting // 2 if save in each.good_saves else counting // 3
                left -= counting
        return base + max(0, sum(self.classes.values()) - _LEVELS_BEFORE_EPIC) // 2

    def _modifier(self, ability: Ability) -> int:
        return modifier_of(self.scores[ability])

    def _from_feats(self, key: str) -> int:
        return sum(feat.adds.get(key, 0) for feat in self.feats)

    def _has(self, name: str) -> bool:
        return any(feat.name == name for feat in self.feats)
