"""Every spell in the catalogue is cast, and must do what its entry says."""

import pytest

from dicefight.core.errors import SetupError
from dicefight.rulebooks.nwn.checks import ABILITIES, TOTALS
from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.events import LeftToRuling
from dicefight.rulebooks.nwn.magic.spells import catalogue_names, find_spell
from dicefight.rulebooks.nwn.modifiers import ability_check, defences, melee_attack, total_check
from tests.nwn_duels import LEVEL, duel, last_roll, say
from tests.paper import events, play, refusal, status, story, waiting

SPELLS = [find_spell(name) for name in catalogue_names()]
STEADY = {"concentration": 50}
RESTS_ON = {"attack": "str", "defence": "dex", "saves": "wis", "skills": "int", **TOTALS}


def bonus(fighter, key):
    if key == "speed":
        return fighter.speed
    if key == "resistance":
        return fighter.spell_resistance
    if key in ABILITIES:
        return ability_check(fighter, "", key).bonus
    totals = {"saves": "will", "skills": "spellcraft"}
    checks = {"attack": melee_attack(fighter), "defence": defences(fighter)["dodge"]}
    return (checks.get(key) or total_check(fighter, totals.get(key, key))).bonus


def test_the_catalogue_covers_every_circle_and_class():
    assert sum(spell.has_effect for spell in SPELLS) >= 450
    assert {circle for spell in SPELLS for circle in spell.circle.values()} == set(range(11))
    classes = {name for spell in SPELLS for name in spell.circle}
    assert classes >= {"bard", "cleric", "druid", "paladin", "ranger", "wizard"}
    assert all(find_spell(spell.opposite) for spell in SPELLS if spell.opposite)


@pytest.mark.parametrize("spell", [s for s in SPELLS if not s.has_effect], ids=lambda spell: spell.name)
def test_a_spell_with_no_effect_of_its_own_is_left_to_a_ruling(spell):
    who = "Ana" if spell.benign or spell.range == "personal" else "Bo"
    race = {"race": spell.only[0]} if spell.only else {}
    played = say(duel({"spells": [spell.name], **race}, race), f"Ana: cast {spell.name} {who} defensively")
    assert events(played, LeftToRuling) == [LeftToRuling(spell.name, who, spell.note)]


@pytest.mark.parametrize("spell", [s for s in SPELLS if s.has_effect and not s.dismisses], ids=lambda spell: spell.name)
def test_a_spell_has_its_effect(spell):
    race = {"race": spell.only[0]} if spell.only else {}
    played = duel({"spells": [spell.name, *["doom"] * spell.dispels], **race}, race)
    who = "Ana" if spell.benign or spell.range == "personal" else "Bo"
    hurt = 9 - spell.within if spell.within else 5
    say(played, f"Referee: set {who} hits {hurt} | hurt")
    if spell.dispels:
        say(played, f"Ana: cast doom {who} defensively", "Bo: pass")
    say(played, *(f"Referee: add {who} {each} 5 | ill" for each in spell.lifts if who == "Bo" or harmless(each)))
    before = {key: bonus(played.match.fight.named(who), key) for key in spell.bonuses}

    say(played, f"Ana: cast {spell.name} {who} defensively")

    target, after = played.match.fight.named(who), status(played, who)
    assert spell.name not in status(played, "Ana")["spells"]
    if spell.kills:
        assert after["conditions"] == ["dead"]
        return
    assert after["hits"] == max(0, hurt + spell.hits - spell.cures)
    if spell.condition == "confused" or (spell.condition and CONDITIONS[spell.condition].loses_turns):
        assert f"Bo is {spell.condition}, and loses the turn." in story(played)
    else:
        assert after["conditions"] == ([spell.condition or spell.name] if spell.lingers else [])
    bonuses = spell.bonuses_at(LEVEL)
    for key, amount in bonuses.items():
        through_ability = bonuses.get(RESTS_ON.get(key), 0)
        assert bonus(target, key) - before[key] == amount + through_ability
    assert [each.owner for each in played.match.fight.fighters[2:]] == ["Ana"] * bool(spell.summons)
    assert ("Bo is frozen, and loses the turn." in story(played)) == spell.stops_time


def harmless(condition):
    """Whether Ana can still cast under it."""
    return not (CONDITIONS[condition].loses_turns or CONDITIONS[condition].bars)


@pytest.mark.parametrize("spell", [s for s in SPELLS if s.lifts], ids=lambda spell: spell.name)
def test_a_spell_lifts_its_conditions_from_another(spell):
    played = say(duel({"spells": [spell.name]}), *(f"Referee: add Bo {each} 5 | ill" for each in spell.lifts))
    assert status(played, "Bo")["conditions"] == sorted(spell.lifts)
    say(played, f"Ana: cast {spell.name} Bo defensively")
    assert not set(status(played, "Bo")["conditions"]) & set(spell.lifts)


@pytest.mark.parametrize(
    "spell", [s for s in SPELLS if s.save != "none" or s.attack != "none"], ids=lambda spell: spell.name
)
def test_a_save_or_a_defence_negates_it(spell):
    played = say(duel({"spells": [spell.name]}), f"Ana: cast {spell.name} Bo defensively", resisted=True)
    assert (status(played, "Bo")["hits"], status(played, "Bo")["conditions"]) == (0, [])


@pytest.mark.parametrize("spell", [s for s in SPELLS if s.wards], ids=lambda spell: spell.name)
def test_a_ward_stops_each_kind_that_it_names(spell):
    for kind in spell.wards:
        bolt = {"name": "bolt", "circle": 0, "range": "long", "hits": 1, "kinds": [kind], "ignores_resistance": True}
        played = duel({"spells": [spell.name]}, {"spells": ["bolt"], "ranged_weapon": "bow"} | STEADY, spells=[bolt])
        harm = {"melee": "attack", "missile": "shoot"}.get(kind, "cast bolt defensively")
        say(played, f"Ana: cast {spell.name} defensively")
        say(played, f"Bo: {harm}", resisted=True)
        assert f"Ana's {spell.condition or spell.name} wards it off." in story(played)
        assert status(played, "Ana")["hits"] == 0


def test_the_held_lose_turns_and_cannot_defend():
    played = say(duel({"spells": ["hold person"]}), "Ana: cast hold person defensively", "Ana: attack")
    assert "The attack lands, since Bo cannot defend." in story(played)
    assert (status(played, "Bo")["hits"], waiting(played)) == (1, ["Ana"])


def test_a_hit_wakes_a_sleeper():
    played = say(duel({"spells": ["sleep"]}), "Ana: cast sleep defensively", "Ana: attack")
    assert (status(played, "Bo")["conditions"], waiting(played)) == ([], ["Bo"])


@pytest.mark.parametrize(
    ("condition", "move"),
    [("frightened", "attack"), ("frightened", "approach"), ("silenced", "cast shield"), ("entangled", "move 20")],
)
def test_a_condition_bars_moves(condition, move):
    fighters = {"Ana": {"dice": [9], "spells": ["shield"]}, "Bo": [2]}
    play("nwn", fighters, f"Ana: {move}", emote_words=0)
    assert refusal("nwn", fighters, f"Referee: add Ana {condition} | a trap", f"Ana: {move}", emote_words=0)


def test_the_unseen_are_hard_to_hit_until_they_strike():
    played = say(duel({"spells": ["invisibility"]}), "Ana: cast invisibility defensively", "Bo: attack")
    assert last_roll(played, "Bo").modifiers == (("cannot see", -4),)
    say(played, "Ana: attack")
    assert last_roll(played, "Bo").modifiers == (("cannot see", -2),)
    assert status(played, "Ana")["conditions"] == []


def test_slow_only_cancels_haste():
    played = duel({"spells": ["haste"]}, {"spells": ["slow"], "spell_level": 0} | STEADY)
    say(played, "Ana: cast haste defensively")
    say(played, "Bo: cast slow defensively", resisted=True)
    assert "Ana is no longer hasted." in story(played)
    assert status(played, "Ana")["conditions"] == []


@pytest.mark.parametrize(("classes", "dc"), [({"cleric": 5}, 12), ({"sorcerer": 5}, 13), ({"monk": 5}, 13)])
def test_the_circle_follows_the_class(classes, dc):
    played = say(duel({"spells": ["hold person"], "classes": classes}), "Ana: cast hold person defensively")
    assert last_roll(played, "Bo").dc == dc


def test_any_other_spell_is_saved_against_and_left_to_a_ruling():
    own = {"name": "Grave Chill", "circle": 4, "range": "close", "save": "fortitude", "note": "frost on the bones"}
    played = say(duel({"spells": [own]}), "Ana: cast grave chill defensively")
    assert last_roll(played, "Bo").dc == 14
    assert events(played, LeftToRuling) == [LeftToRuling("grave chill", "Bo", "frost on the bones")]


def test_a_misspelt_spell_gets_the_nearest_names():
    with pytest.raises(SetupError, match="Did you mean “fireball”"):
        duel({"spells": ["firebal"]})


@pytest.mark.parametrize("written", ["fireball x2", "2x Fireball", "Fireball (2)", "fireball (×2)"])
def test_castings_can_be_counted(written):
    assert status(duel({"spells": written}), "Ana")["spells"] == ["fireball", "fireball"]
