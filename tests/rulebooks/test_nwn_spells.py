"""Every spell in the catalogue is cast, and must do what its entry says."""

import pytest

from dicefight.core.errors import SetupError
from dicefight.core.events import Roll
from dicefight.rulebooks.nwn.conditions import ABILITIES, CONDITIONS
from dicefight.rulebooks.nwn.events import LeftToRuling
from dicefight.rulebooks.nwn.modifiers import ability_check, defences, melee_attack, total_check
from dicefight.rulebooks.nwn.spells import catalogue_names, find_spell
from tests.paper import events, play, refusal, status, story, waiting

SPELLS = [find_spell(name) for name in catalogue_names()]
LEVEL = 10
STEADY = {"concentration": 50}
RESTS_ON = {"attack": "str", "defence": "dex", "saves": "wis", "will": "wis", "fortitude": "con", "reflex": "dex"}


def duel(ana=(), bo=(), **options):
    """Ana goes first, and always casts defensively with success."""
    caster = {"caster_level": LEVEL, "concentration": 50, "hit_limit": 9, **dict(ana)}
    sheets = {"Ana": {**caster, "dice": [20]}, "Bo": {"hit_limit": 9, **dict(bo), "dice": [1]}}
    return play("nwn", sheets, emote_words=0, **options)


def say(played, *lines, resisted=False):
    """Plays each line. Ana then rolls the top of each die and Bo a 1, or the other way round."""
    match = played.match
    for line in lines:
        played.steps.append(match.say(line))
        while answer := next_answer(match, resisted):
            played.steps.append(match.say(answer))
    return played


def next_answer(match, resisted):
    for wanted in match.prompt.dice:
        high = (wanted.fighter.name == "Bo") == resisted or wanted.purpose == "Concentration"
        return f"{wanted.fighter.name}: roll {wanted.sides if high else 1}"
    return next((f"{q.fighter.name}: defend" for q in match.prompt.questions if q.topic == "defence"), None)


def bonus(fighter, key):
    if key == "speed":
        return fighter.speed
    if key in ABILITIES:
        return ability_check(fighter, "", key).bonus
    totals = {"saves": "will", "skills": "spellcraft"}
    checks = {"attack": melee_attack(fighter), "defence": defences(fighter)["dodge"]}
    return (checks.get(key) or total_check(fighter, totals.get(key, key))).bonus


def test_the_catalogue_covers_every_circle_and_class():
    assert len(SPELLS) >= 120
    assert {circle for spell in SPELLS for circle in spell.circle.values()} == set(range(10))
    classes = {name for spell in SPELLS for name in spell.circle}
    assert classes >= {"bard", "cleric", "druid", "paladin", "ranger", "wizard"}
    assert all(spell.has_effect for spell in SPELLS)
    assert all(find_spell(spell.opposite) for spell in SPELLS if spell.opposite)


@pytest.mark.parametrize("spell", SPELLS, ids=lambda spell: spell.name)
def test_a_spell_has_its_effect(spell):
    played = duel({"spells": [spell.name, *["doom"] * spell.dispels]})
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
    for key, amount in spell.bonuses.items():
        through_ability = spell.bonuses.get(RESTS_ON.get(key), 0)
        assert bonus(target, key) - before[key] == amount + through_ability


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
        bolt = {"name": "bolt", "circle": 0, "range": "long", "hits": 1, "kinds": [kind]}
        played = duel({"spells": [spell.name]}, {"spells": ["bolt"], "ranged_weapon": "bow"} | STEADY, spells=[bolt])
        harm = {"melee": "attack", "missile": "shoot"}.get(kind, "cast bolt defensively")
        say(played, f"Ana: cast {spell.name} defensively")
        say(played, f"Bo: {harm}", resisted=True)
        assert f"Ana's {spell.condition or spell.name} wards it off." in story(played)
        assert status(played, "Ana")["hits"] == 0


def last_roll(played, who):
    return [roll for roll in events(played, Roll) if roll.who == who][-1]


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
