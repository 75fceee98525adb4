"""What a caster's sheet changes: slots, metamagic, resistance, immunities, summons and healing."""

import pytest

from dicefight.core.errors import IllegalMoveError, SetupError
from dicefight.rulebooks.nwn import NWN
from dicefight.rulebooks.nwn.events import Affected
from dicefight.rulebooks.nwn.magic.caster_classes import daily_slots
from dicefight.rulebooks.nwn.magic.spells import find_spell
from dicefight.rulebooks.nwn.sheet import NwnSheet
from tests.nwn_duels import duel, last_roll, say
from tests.paper import events, play, status, waiting

STEADY = {"concentration": 50, "spell_level": 0}
SORCERER = {"classes": "sorcerer 6", "cha": 16, "known_spells": "magic missile, haste, fireball"}


def refused(played, line):
    with pytest.raises(IllegalMoveError) as refusal:
        say(played, line)
    return str(refusal.value)


@pytest.mark.parametrize(("level", "defence"), [(3, 2), (5, 2), (6, 3), (12, 5), (40, 5)])
def test_a_bonus_grows_with_the_casters_level(level, defence):
    played = say(duel({"spells": "barkskin", "caster_level": level}), "Ana: cast barkskin defensively", "Bo: attack")
    assert last_roll(played, "Ana").modifiers == (("barkskin", defence),)


@pytest.mark.parametrize(
    ("resistance", "feats", "hits"),
    [(30, "", 1), (31, "", 0), (32, "spell penetration", 1), (33, "spell penetration", 0)],
)
def test_the_casters_level_check_must_meet_spell_resistance(resistance, feats, hits):
    played = duel({"spells": "magic missile", "feats": feats}, {"spell_resistance": resistance})
    assert status(say(played, "Ana: cast magic missile defensively"), "Bo")["hits"] == hits


@pytest.mark.parametrize(
    ("immunity", "spell"),
    [("fire", "fireball"), ("Mind-affecting spells", "sleep"), ("paralysis", "hold person"), ("magic missile",) * 2],
)
def test_an_immunity_stops_its_spells_and_no_others(immunity, spell):
    played = say(duel({"spells": [spell, "cone of cold"]}, {"immunities": immunity}), f"Ana: cast {spell} defensively")
    assert (status(played, "Bo")["hits"], status(played, "Bo")["conditions"], waiting(played)) == (0, [], ["Bo"])
    assert status(say(played, "Bo: pass", "Ana: cast cone of cold defensively"), "Bo")["hits"] == 1


def test_a_mantle_absorbs_its_circles_and_then_ends():
    played = duel({"spells": "lesser spell mantle"}, {"spells": "cone of cold x3"} | STEADY)
    say(played, "Ana: cast lesser spell mantle defensively")
    seen = []
    for _ in range(3):
        say(played, "Bo: cast cone of cold defensively", "Ana: pass", resisted=True)
        seen.append((status(played, "Ana")["hits"], status(played, "Ana")["conditions"]))
    assert seen == [(0, ["lesser spell mantle"]), (0, []), (1, [])]


def test_improved_invisibility_outlasts_an_attack():
    played = duel({"spells": "improved invisibility"})
    say(played, "Ana: cast improved invisibility defensively", "Bo: pass", "Ana: attack")
    assert status(played, "Ana")["conditions"] == ["invisible"]


def test_while_time_is_stopped_only_the_caster_acts_and_nobody_can_be_harmed():
    played = say(duel({"spells": "time stop"}), "Ana: cast time stop defensively")
    assert "frozen" in refused(played, "Ana: attack Bo")
    say(played, *["Ana: pass"] * 4)
    assert (status(played, "Bo")["conditions"], waiting(played)) == ([], ["Ana"])


def test_the_first_blow_on_a_fire_shield_is_paid_back():
    played = say(duel({"spells": "elemental shield"}), "Ana: cast elemental shield defensively")
    say(played, "Bo: attack", "Ana: pass", "Bo: attack", resisted=True)
    assert (status(played, "Ana")["hits"], status(played, "Bo")["hits"]) == (2, 1)


def test_the_dead_are_raised_one_hit_from_falling():
    ana = {"team": "a", "spells": "raise dead", "concentration": 50, "dice": [20, 20]}
    fighters = {"Ana": ana, "Cy": {"team": "a", "con": 14, "dice": [2]}, "Bo": [1]}
    played = play("nwn", fighters, "Referee: add Cy dead | a trap", "Ana: cast raise dead Cy defensively")
    assert (status(played, "Cy")["hits"], status(played, "Cy")["conditions"]) == (3, [])


def test_a_summon_acts_after_its_caster_and_goes_when_they_fall():
    played = say(duel({"spells": "summon creature 3"}), "Ana: cast summon creature iii defensively")
    assert waiting(played) == ["Dire wolf"]
    say(played, "Dire wolf: attack Bo")
    assert status(played, "Bo")["hits"] == 1
    say(played, "Referee: set Ana hits 9 | a rockfall")
    assert played.summary()["winners"] == ["Bo"]


def test_a_second_summon_takes_the_place_of_the_first():
    played = duel({"spells": "summon creature iii, summon monster i"})
    say(played, "Ana: cast summon creature iii defensively", "Dire wolf: pass", "Bo: pass")
    say(played, "Ana: cast summon monster i defensively")
    assert status(played, "Dire wolf")["conditions"] == ["gone"]
    assert len(played.match.fight.standing()) == 3


def test_dismissal_sends_away_a_summon_and_nobody_else():
    played = duel({"spells": "dismissal x2", "spell_level": 0}, {"spells": "summon creature iii"} | STEADY)
    say(played, "Ana: cast dismissal Bo defensively", "Bo: cast summon creature iii defensively", "Dire wolf: pass")
    assert status(played, "Bo")["conditions"] == []
    played.steps.append(played.match.say("Ana: cast dismissal Dire wolf defensively"))
    for line in ("Ana: roll 20", "Dire wolf: roll 1"):
        played.match.say(line)
    assert status(played, "Dire wolf")["conditions"] == ["gone"]


@pytest.mark.parametrize(
    ("classes", "charisma", "slots"),
    [({"sorcerer": 1}, 0, [5, 3]), ({"sorcerer": 6}, 3, [6, 7, 6, 4]), ({"bard": 2}, 1, [3, 1]), ({"monk": 9}, 5, [])],
)
def test_slots_follow_from_level_and_charisma(classes, charisma, slots):
    assert daily_slots(classes, charisma) == slots


def test_a_sorcerer_spends_the_lowest_slot_that_will_do():
    played = duel({**SORCERER, "slots": "0/1/0/1"})
    say(played, "Ana: cast magic missile defensively", "Bo: pass")
    assert status(played, "Ana")["slots"] == [0, 0, 0, 1]
    say(played, "Ana: cast magic missile defensively", "Bo: pass")
    assert (status(played, "Bo")["hits"], status(played, "Ana")["spells"]) == (2, [])
    assert "no slot" in refused(played, "Ana: cast fireball")


def test_a_sorcerer_counters_from_a_slot():
    played = duel({"spells": "fireball"}, {**SORCERER, "spellcraft": 30})
    say(played, "Ana: cast fireball defensively", "Bo: counterspell")
    assert (status(played, "Bo")["hits"], status(played, "Bo")["slots"]) == (0, [6, 7, 6, 3])


@pytest.mark.parametrize(
    ("sheet", "move"),
    [
        ({"spells": "haste (extended)"}, "cast haste"),
        ({**SORCERER, "slots": "0/0/0/0/1", "feats": "extend spell"}, "cast haste extended"),
    ],
)
def test_an_extended_spell_lasts_twice_as_long(sheet, move):
    played = say(duel(sheet), f"Ana: {move} defensively")
    assert [(each.effect, each.rounds) for each in events(played, Affected)] == [("hasted", 20)]


@pytest.mark.parametrize(("condition", "metamagic"), [("silenced", "silent"), ("grappled", "still")])
def test_metamagic_casts_through_a_condition(condition, metamagic):
    played = say(duel({"spells": f"fireball, {metamagic} magic missile"}), f"Referee: add Ana {condition} | a trap")
    assert condition in refused(played, "Ana: cast fireball defensively")
    assert status(say(played, "Ana: cast magic missile defensively"), "Bo")["hits"] == 1


def test_a_paladin_lays_on_hands_once_and_potions_run_out():
    played = say(duel({"classes": "paladin 3", "potions": 1}), "Referee: set Ana hits 4 | hurt")
    say(played, "Ana: lay on hands", "Bo: pass", "Ana: drink a potion", "Bo: pass")
    assert (status(played, "Ana")["hits"], status(played, "Ana")["potions"]) == (2, 0)
    assert "has laid on hands" in refused(played, "Ana: lay-on-hands")
    assert "no healing potion" in refused(played, "Ana: drink")


@pytest.mark.parametrize(("sheet", "total"), [({"skills": "Spot 12"}, 32), ({"spot": "6(8)"}, 28), ({"wis": 14}, 22)])
def test_any_skill_can_be_called(sheet, total):
    roll = last_roll(say(duel(sheet), "Referee: call Ana spot 30 | a shadow moves"), "Ana")
    assert (roll.total, roll.passed) == (total, total >= 30)


def test_all_unknown_spells_are_named_at_once():
    with pytest.raises(SetupError, match="“firebal” and “grave chill” are not in the catalogue"):
        duel({"spells": "firebal, haste, grave chill"})


@pytest.mark.parametrize(
    ("written", "meant"),
    [("Hold Person, Mass", "mass hold person"), ("Bulls Strength", "bull's strength"), ("Mage Armor", "mage armour")],
)
def test_a_spell_goes_by_its_usual_names(written, meant):
    [name] = NwnSheet(name="Ana", spells=written).spells
    assert find_spell(name) is find_spell(meant)


def test_a_casting_ability_that_does_not_fit_the_class_is_warned_of():
    [warning] = NwnSheet(name="Ana", classes="sorcerer 5", casting="int").warnings()
    assert "a sorcerer casts with CHA" in warning
    assert not NwnSheet(name="Ana", classes="sorcerer 5, wizard 1", casting="int").warnings()


def test_the_players_page_carries_the_licence_of_the_catalogue():
    assert "OPEN GAME LICENSE Version 1.0a" in NWN.appendix()
