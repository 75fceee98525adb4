"""The fine points, and what the shared cases leave out."""

import pytest

from dicefight.core.errors import SetupError
from dicefight.core.rules.setup import Setup
from dicefight.rulebooks import rulebook
from tests import paper
from tests.paper import status, story, waiting

BIND = {"name": "Bind", "type": "ninjutsu", "cp": 3, "stun": "physical", "stun_rounds": 3}
SLEEP = {"name": "Sleep", "type": "genjutsu", "cp": 3, "stun": "unconscious", "stun_rounds": 3}
WAVE = {"name": "Wave", "type": "ninjutsu", "cp": 3, "damage": 5, "area": True}
WALL = {"name": "Wall", "type": "ninjutsu", "cp": 2, "use": "defence"}
FOCUS = {"name": "Focus", "type": "ninjutsu", "cp": 1, "use": "buff", "grants": {"atk": 5}}


def ninja(*dice, jutsu=(), **keys):
    return {"rank": "chuunin", "hp": 30, "cp": 20, "dice": list(dice), "jutsu": list(jutsu), **keys}


def leaf(*dice, **keys):
    return ninja(*dice, team="leaf", **keys)


def play(fighters, *moves, **options):
    return paper.play("shinobi", fighters, *moves, **options)


def refusal(fighters, *moves, **options):
    return paper.refusal("shinobi", fighters, *moves, **options)


def hp(played, *names):
    return [status(played, name)["hp"] for name in names]


def problems(*sheets, **options):
    named = [{"name": f"N{n}", "rank": "genin", "hp": 9, **sheet} for n, sheet in enumerate([*sheets, {}])]
    with pytest.raises(SetupError) as refused:
        Setup.checked(rulebook("shinobi"), named, options)
    return str(refused.value)


@pytest.mark.parametrize(
    ("sheet", "named"),
    [
        ({"jutsu": [{**BIND, "damage": "2x6"}]}, "jutsu “Bind”, damage is “2x6”"),
        ({"jutsu": [{**BIND, "type": "ninjitsu"}]}, "Did you mean “ninjutsu”"),
        ({"jutsu": [{**BIND, "colour": 1}]}, "jutsu “Bind”: “colour” is not a known key"),
        ({"jutsu": [{**FOCUS, "grants": {"attk": 1}}]}, "Did you mean “atk”"),
        ({"jutsu": [BIND, {**BIND, "name": "bind"}]}, "two jutsu are called"),
        ({"jutsu": [{**BIND, "name": "Weapon"}]}, "its own meaning"),
        ({"jutsu": [{**BIND, "cp": -1}]}, "jutsu “Bind”, cp is “-1”"),
        ({"known_jutsu": ["Ember Dirt"]}, "Did you mean “Ember Dart”"),
        ({"rank": "hokage"}, "it must be academy student"),
        ({"hp": 0}, "hp is “0”"),
        ({"damage_bonus": {"tai": 1}}, "“tai” is not known here"),
        ({"damage_bonus": True}, "whole number"),
        ({"summon_of": "Nobody"}, "no fighter has that name"),
        ({"summon_of": "N0"}, "a summon cannot have summons"),
        ({"summon_of": "N1", "team": "sand"}, "on its owner's team"),
        ({"summon_of": "N1"}, "nobody to fight"),
    ],
)
def test_a_bad_sheet_is_refused_by_jutsu_and_field(sheet, named):
    assert named in problems(sheet)


def test_24_fighters_may_bring_summons_and_a_25th_is_refused():
    fighters = {f"F{n}": ninja() for n in range(24)} | {f"S{n}": ninja(summon_of=f"F{n}") for n in range(24)}
    assert len(waiting(play(fighters))) == 24
    assert "at most 24 fighters besides summons" in problems(*[{}] * 24)


def test_slips_are_warned_of():
    jutsu = [{**BIND, "cp": 0}, {**FOCUS, "area": True}, {"name": "Cut", "type": "kenjutsu"}]
    warnings = " ".join(play({"Ana": ninja(jutsu=jutsu), "Bo": ninja()}).match.setup.warnings)
    assert all(each in warnings for each in ("costs no CP", "“Focus” has area", "without weapon_damage"))


@pytest.mark.parametrize(("bonus", "left"), [(2, 25), ("2", 25), ({"taijutsu": 2}, 25), ("ninjutsu 2", 27), ("", 27)])
def test_the_damage_bonus_is_for_all_types_or_by_type(bonus, left):
    played = play({"Ana": ninja(19, 15, 3, damage_bonus=bonus), "Bo": ninja(2, 1)}, "Ana: attack", "Bo: dodge")
    assert hp(played, "Bo") == [left]


def test_damage_is_shown_worked_out():
    played = play({"Ana": ninja(19, 20, 3, damage_bonus=2), "Bo": ninja(2, 1, dr=3)}, "Ana: attack", "Bo: dodge")
    assert "Bo takes 7 damage: (3 base +2 bonus) ×2 critical −3 DR. 23 HP left." in story(played)


@pytest.mark.parametrize(
    ("move", "cp"),
    [
        ("attack with Fire Style: Dart", 16),
        ("attack with fire style dart", 16),
        ("attack with Bind | spits [Fire Style: Dart]", 17),
        ("attack | grins [wickedly]", 20),
        ("attack with jutsu", 17),
        ("use jutsu", 19),
    ],
)
def test_ways_to_name_a_jutsu(move, cp):
    jutsu = [{"name": "Fire Style: Dart", "type": "ninjutsu", "cp": 4}, BIND, SLEEP, FOCUS]
    assert status(play({"Ana": ninja(19, jutsu=jutsu), "Bo": ninja(2)}, f"Ana: {move}"), "Ana")["cp"] == cp


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("attack Bo with Wall", "say defend with Wall"),
        ("use Bind Bo", "say attack with Bind"),
        ("escape with jutsu", "knows no jutsu for that"),
        ("attack Bo with weapon", "has no weapon_damage"),
        ("attack Bo Cy with Bind", "only one target"),
        ("attack Bo stacked", "holds no stacked turn"),
        ("use Focus Bo", "affects only its user"),
        ("summon Bo", "no summon to call"),
    ],
)
def test_a_refusal_gives_its_reason(move, reason):
    fighters = {"Ana": ninja(19, jutsu=[WALL, BIND, FOCUS]), "Bo": ninja(2), "Cy": ninja(1)}
    assert reason in refusal(fighters, f"Ana: {move}")


def test_a_reroll_counts_against_one_target_alone_and_decides_the_critical():
    fighters = {"Ana": ninja(19, 10, 20, jutsu=[WAVE]), "Bo": leaf(12, 10, 3), "Cy": leaf(6, 11), "Di": leaf(5, 9)}
    played = play(fighters, "Ana: attack Bo Cy Di with Wave", "Bo: dodge", "Cy: dodge", "Di: dodge")
    assert hp(played, "Bo", "Cy", "Di") == [20, 30, 25]


def test_a_guard_meets_the_first_total_and_takes_the_stun():
    fighters = {"Ana": ninja(19, 10, 18, jutsu=[BIND]), "Bo": leaf(12, 10, 2), "Cy": leaf(6, 11)}
    played = play(fighters, "Ana: attack Bo with Bind", "Cy: guard Bo", "Bo: dodge")
    assert (status(played, "Cy")["stun_dc"], status(played, "Bo")["stun_dc"]) == (10, None)


@pytest.mark.parametrize(("cap", "left"), [(None, 28), (4, 26), (1, 25)])
def test_the_cap_limits_a_guards_doubling_and_never_lowers_dr(cap, left):
    fighters = {"Ana": ninja(19, 10, 4, damage_bonus=4), "Bo": leaf(12, 2), "Cy": leaf(6, 15, dr=3, dr_cap=cap)}
    assert hp(play(fighters, "Ana: attack Bo", "Cy: guard Bo", "Bo: dodge"), "Cy") == [left]


def test_a_guard_that_keeps_its_turn_is_allowed_while_turn_spent():
    cy = leaf(6, 1, 15, jutsu=[{**WALL, "keeps_turn": True}])
    fighters = {"Ana": ninja(19, 10, 1, team="sand"), "Di": ninja(15, 10, team="sand"), "Bo": leaf(12, 2), "Cy": cy}
    moves = ["Ana: attack Cy", "Cy: counter", "Di: attack Bo"]
    assert "spent the next turn" in refusal(fighters, *moves, "Cy: guard Bo")
    played = play(fighters, *moves, "Cy: guard Bo with Wall", "Bo: dodge")
    assert (hp(played, "Bo"), status(played, "Cy")["cp"]) == ([30], 18)


def test_a_lost_cover_leaves_the_ally_their_own_answer():
    fighters = {"Ana": ninja(19, 10), "Bo": leaf(12, 15), "Cy": leaf(6, 2)}
    agreed = {name: {**sheet, "ally_counters": True} for name, sheet in fighters.items()}
    played = play(agreed, "Ana: attack Bo", "Cy: cover Bo", "Bo: dodge")
    assert (hp(played, "Bo", "Cy"), status(played, "Cy")["conditions"]) == ([30, 30], ["turn-spent"])


def test_with_ask_allies_teammates_speak_first():
    fighters = {"Ana": ninja(19), "Bo": leaf(12), "Cy": leaf(6), "Di": leaf(3)}
    assert waiting(play(fighters, "Ana: attack Bo")) == ["Bo"]
    assert waiting(play(fighters, "Ana: attack Bo", ask_allies=True)) == ["Cy", "Di"]
    assert waiting(play(fighters, "Ana: attack Bo", "Cy: guard", ask_allies=True)) == ["Bo"]
    assert waiting(play(fighters, "Ana: attack Bo", "Cy: pass", ask_allies=True)) == ["Di"]


def test_without_stunned_defend_a_stun_leaves_no_answer():
    fighters = {"Ana": ninja(19, 15, 1, 2, jutsu=[BIND]), "Bo": ninja(2, 1, 1)}
    played = play(fighters, "Ana: attack with Bind", "Bo: dodge", "Ana: attack", stunned_defend=False)
    assert (hp(played, "Bo"), waiting(played)) == ([28], ["Bo"])


@pytest.mark.parametrize(("holds", "keeps"), [(True, False), (False, True)])
def test_a_stun_can_outlast_damage(holds, keeps):
    jutsu = [{**BIND, "stun_holds": holds}, {**WAVE, "keeps_stun": keeps}]
    fighters = {"Ana": ninja(19, 15, 15, jutsu=jutsu), "Bo": ninja(2, 1, 1, 1, 1)}
    played = play(fighters, "Ana: attack with Bind", "Bo: dodge", "Ana: attack with Wave", "Bo: dodge")
    assert (hp(played, "Bo"), status(played, "Bo")["stun_rounds"]) == ([25], 2)


def test_the_stunned_are_asked_only_for_a_jutsu_that_they_may_use():
    fighters = {"Ana": ninja(19, 15, jutsu=[BIND]), "Bo": ninja(2, 1, 1, jutsu=[{**FOCUS, "while_stunned": True}])}
    moves = ["Ana: attack with Bind", "Bo: dodge"]
    assert "Bo is stunned" in refusal(fighters, *moves, "Bo: attack")
    assert waiting(play(fighters, *moves, "Bo: use Focus")) == ["Ana"]


def test_a_counter_that_stuns_ends_a_stacked_turn():
    fighters = {"Ana": ninja(19, 5, 1), "Bo": ninja(2, 15, jutsu=[BIND]), "Pup": ninja(summon_of="Bo")}
    moves = ["Ana: stack", "Bo: summon Pup", "Bo: pass", "Pup: pass", "Ana: attack Bo stacked", "Bo: counter with Bind"]
    assert waiting(play(fighters, *moves)) == ["Pup"]


def test_free_defences_share_one_use():
    walls = [{**WALL, "free": True}, {**WALL, "name": "Mist", "free": True}]
    fighters = {"Ana": leaf(19, 5), "Bo": leaf(12), "Cy": ninja(6, 15, jutsu=walls)}
    moves = ["Ana: attack", "Cy: defend with Wall", "Bo: attack", "Cy: defend with Mist"]
    assert "has used a free defence" in refusal(fighters, *moves)


def test_a_buff_ends_as_its_users_nth_turn_begins():
    fighters = {"Ana": ninja(19, jutsu=[{**FOCUS, "rounds": 2}]), "Bo": ninja(2)}
    assert "already running" in refusal(fighters, "Ana: use Focus", "Bo: pass", "Ana: use Focus")
    assert (
        status(play(fighters, "Ana: use Focus", "Bo: pass", "Ana: pass", "Bo: pass", "Ana: use Focus"), "Ana")["cp"]
        == 18
    )


def test_a_buff_on_a_teammate():
    fighters = {"Ana": leaf(19, jutsu=[{**FOCUS, "on_ally": True}]), "Bo": leaf(12, 6, 2), "Cy": ninja(6, 10)}
    assert hp(play(fighters, "Ana: use Focus on Bo", "Bo: attack", "Cy: dodge"), "Cy") == [28]
    assert "not a teammate" in refusal(fighters, "Ana: use Focus on Cy")


def test_upkeep_is_paid_after_regeneration_until_it_cannot_be():
    fighters = {"Ana": ninja(19, cp=4, cp_regen=1, jutsu=[{**FOCUS, "upkeep": 4}]), "Bo": ninja(2)}
    paid = play(fighters, "Ana: use Focus", "Bo: pass")
    assert (status(paid, "Ana")["cp"], "Ana is no longer under Focus." in story(paid)) == (0, False)
    ended = play(fighters, "Ana: use Focus", "Bo: pass", "Ana: pass", "Bo: pass")
    assert (status(ended, "Ana")["cp"], story(ended)[-1]) == (1, "Ana is no longer under Focus.")


def test_what_a_hit_inflicts_covers_that_many_of_the_targets_turns():
    dust = {"name": "Dust", "type": "ninjutsu", "cp": 1, "inflicts": {"atk": -4}, "rounds": 1}
    fighters = {"Ana": ninja(19, 15, 10, 10, jutsu=[dust]), "Bo": ninja(2, 1, 12, 12, 3)}
    first = ["Ana: attack with Dust", "Bo: dodge", "Bo: attack", "Ana: dodge"]
    assert hp(play(fighters, *first), "Ana") == [30]
    assert hp(play(fighters, *first, "Ana: pass", "Bo: attack", "Ana: dodge"), "Ana") == [27]


@pytest.mark.parametrize(("pool", "left", "winners"), [(30, 25, []), (4, 0, ["Ana"])])
def test_ongoing_damage_ignores_dr_runs_out_and_can_fell(pool, left, winners):
    burn = {"name": "Burn", "type": "ninjutsu", "cp": 1, "ongoing": "1d4", "rounds": 2}
    fighters = {"Ana": ninja(19, 15, jutsu=[burn]), "Bo": ninja(2, 1, 2, 3, 4, dr=9, hp=pool)}
    passes = ["Bo: pass", "Ana: pass"] * (1 if winners else 2)
    played = play(fighters, "Ana: attack with Burn", "Bo: dodge", *passes)
    assert (hp(played, "Bo"), played.summary()["winners"]) == ([left], winners)


def test_a_note_is_paid_for_rolled_and_shown_when_it_lands():
    wind = {"name": "Wind", "type": "ninjutsu", "cp": 2, "note": "They drop their sword"}
    hit, miss = (
        play({"Ana": ninja(19, 10, jutsu=[wind]), "Bo": ninja(2, die)}, "Ana: attack with Wind", "Bo: dodge")
        for die in (1, 15)
    )
    assert ["They drop their sword" in " ".join(story(each)) for each in (hit, miss)] == [True, False]


def test_healing_stops_at_the_pool_and_adds_no_bonus():
    palm = {"name": "Palm", "type": "ninjutsu", "cp": 1, "use": "heal", "damage": "1d6"}
    fighters = {"Ana": leaf(19, 2, 6, jutsu=[palm], damage_bonus=5), "Bo": leaf(12), "Cy": ninja(6)}
    moves = ["Referee: set Bo hp 25 | a fall", "Ana: use Palm Bo"]
    assert hp(play(fighters, *moves), "Bo") == [27]
    assert hp(play(fighters, *moves, "Bo: pass", "Cy: pass", "Ana: use Palm Bo"), "Bo") == [30]


def test_hiding_bars_stacking_until_a_hit():
    veil = {"name": "Veil", "type": "genjutsu", "cp": 1, "use": "hide"}
    fighters = {"Ana": ninja(19, 1, jutsu=[veil]), "Bo": ninja(2, 15, 1)}
    assert "while Ana is hidden" in refusal(fighters, "Ana: use Veil", "Bo: stack")
    played = play(fighters, "Ana: use Veil", "Bo: attack", "Ana: dodge", "Ana: stack")
    assert status(played, "Ana")["conditions"] == ["stacked"]


def test_summons_act_in_the_order_called_go_with_their_owner_and_win_with_the_team():
    fighters = {
        "Ana": ninja(19),
        "Bo": ninja(2),
        "Cy": ninja(1),
        "Pup": ninja(summon_of="ana"),
        "Cat": ninja(summon_of="Ana"),
    }
    moves = ["Ana: summon Cat", "Ana: pass", "Cat: pass", "Bo: pass", "Cy: pass", "Ana: summon Pup"]
    assert play(fighters, *moves).summary()["order"] == ["Ana", "Cat", "Pup", "Bo", "Cy"]
    assert play(fighters, *moves, "Bo: yield", "Cy: yield").summary()["winners"] == ["Ana", "Pup", "Cat"]
    gone = play(fighters, *moves, "Ana: pass", "Ana: yield")
    assert (status(gone, "Cat")["conditions"], waiting(gone)) == (["absent"], ["Bo"])


def test_stoppers_strike_in_order_until_the_runner_is_down():
    fighters = {"Ana": ninja(19, 5, hp=3), "Bo": leaf(6, 15, 4), "Cy": leaf(12, 15, 4)}
    played = play(fighters, "Ana: escape", "Bo: stop", "Cy: stop")
    assert [status(played, name)["dice_left"] for name in ("Bo", "Cy")] == [2, 0]
    assert (status(played, "Bo")["conditions"], played.summary()["outcome"]) == ([], "defeat")


def test_a_harmless_stop_deals_nothing_and_an_escape_may_leave_a_fight_going():
    fighters = {"Ana": ninja(19, 5), "Bo": ninja(12, 15), "Cy": ninja(6)}
    assert hp(play(fighters, "Ana: escape", "Bo: stop harmless", "Cy: pass"), "Ana") == [30]
    assert waiting(play(fighters, "Ana: escape", "Bo: pass", "Cy: pass")) == ["Bo"]
    alone = play({"Ana": ninja(19), "Bo": ninja(2)}, "Ana: escape", "Bo: pass")
    assert story(alone)[-1] == "The fight ends in an escape, with no winner."


def test_a_safe_spar_halves_only_those_with_a_like_opponent():
    fighters = {
        "Ana": leaf(village="Leaf"),
        "Bo": leaf(rank="genin", village="leaf"),
        "Cy": ninja(rank="advanced genin"),
    }
    assert hp(play(fighters, spar="safe"), "Ana", "Bo", "Cy") == [30, 30, 30]
    assert hp(play({**fighters, "Di": ninja()}, spar="safe"), "Ana", "Bo", "Cy", "Di") == [15, 30, 30, 15]


@pytest.mark.parametrize(("dr", "conditions"), [(9, []), (0, ["wounded"])])
def test_no_damage_no_wound(dr, conditions):
    played = play({"Ana": ninja(19, 15, 1), "Bo": ninja(2, 1, hp=5, dr=dr)}, "Ana: attack", "Bo: dodge", spar="full")
    assert status(played, "Bo")["conditions"] == conditions


def test_a_target_who_yields_leaves_the_area_attack_to_the_others():
    fighters = {"Ana": ninja(19, 10, jutsu=[WAVE]), "Bo": leaf(12), "Cy": leaf(6, 1)}
    played = play(fighters, "Ana: attack Bo Cy with Wave", "Bo: dodge", "Cy: dodge", "Bo: yield")
    assert (hp(played, "Bo", "Cy"), waiting(played)) == ([30, 25], ["Cy"])


def test_the_communitys_jutsu_come_before_the_starter_librarys():
    fighters = {"Ana": ninja(19, known_jutsu=["ember dart"]), "Bo": ninja(2)}
    own = [{"name": "Ember Dart", "type": "ninjutsu", "cp": 9}]
    spent = [status(play(fighters, "Ana: attack with Ember Dart", jutsu=each), "Ana")["cp"] for each in ([], own)]
    assert spent == [18, 11]


def test_a_ruled_stun_takes_exactly_its_rounds():
    played = play({"Ana": ninja(19), "Bo": ninja(2)}, "Referee: add Bo stunned 2 | a trap", *["Ana: pass"] * 3)
    assert (waiting(played), story(played).count("Bo is stunned, and loses the turn.")) == (["Bo"], 2)


def test_a_ruling_cannot_overfill_a_pool():
    fighters = {"Ana": ninja(19), "Bo": ninja(2, hp=9)}
    assert "Bo's pool is 9 HP" in refusal(fighters, "Referee: set Bo hp 10 | a blessing")


def test_a_fight_that_cannot_end_is_drawn_by_agreement():
    played = play({"Ana": ninja(19, dr=99), "Bo": ninja(2, dr=99)}, "Ana: draw", "Bo: agree")
    assert played.summary()["outcome"] == "draw"
