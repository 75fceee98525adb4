"""The kinds of jutsu, bloodline and tool that servers really post, each played for its effect."""

from dataclasses import replace

import pytest

from dicefight.core.errors import SetupError
from dicefight.core.story.events import Roll
from dicefight.rulebooks import rulebook
from tests.paper import events, play, refusal, status, story, waiting

CHART = rulebook("shinobi").ready_sets["Weapon chart"].options
STAT_DAMAGE = {"stat_damage": [{"name": "STR 10-14", "damage": "2"}, {"name": "STR 15+", "damage": "1d4"}]}


def jutsu(type_="ninjutsu", name="Art", **keys):
    return {"name": name, "type": type_, **keys}


def passive(*clauses, **keys):
    return jutsu(name="Gift", use="passive", clauses=list(clauses), **keys)


def tool(**keys):
    return jutsu("taijutsu", **{"tags": ["tool", "thrown"], "no_base": True, **keys})


def shinobi(*known, dice=(), **sheet):
    return {"rank": "genin", "hp": 50, "cp": 30, "jutsu": list(known), "dice": list(dice), **sheet}


def arranged(ana, bo, others, options):
    """Ana goes first and Bo second, with no die."""
    fighters = {"Ana": ana | {"initiative": 200}, "Bo": (bo or shinobi()) | {"initiative": 100}, **others}
    return fighters, {"rolled_initiative": False, **options}


def fight(ana, bo, *moves, others=None, **options):
    fighters, options = arranged(ana, bo, others or {}, options)
    return play("shinobi", fighters, *moves, **options)


def refused(ana, bo, *moves, **options):
    fighters, options = arranged(ana, bo, {}, options)
    return refusal("shinobi", fighters, *moves, **options)


def bonuses(played, who):
    return [each.total - each.die for each in events(played, Roll) if each.who == who]


def lost(played, who="Bo"):
    return 50 - status(played, who)["hp"]


def hit(*known, faces=(), target=None, say="attack with Art", options=None, **sheet):
    """Ana rolls 15 against Bo's dodge of 1, and then the faces for her damage."""
    bo = shinobi(dice=[1], **(target or {}))
    return fight(shinobi(*known, dice=[15, *faces], **sheet), bo, f"Ana: {say}", "Bo: dodge", **(options or {}))


# Plain attacks


@pytest.mark.parametrize(("element", "cp", "dice"), [("wind", 2, 4), ("earth", 2, 4), ("light", 4, 8), ("earth", 4, 8)])
def test_a_bolt_deals_its_die(element, cp, dice):
    played = hit(jutsu(element=element, cp=cp, damage=f"1d{dice}"), faces=[dice])
    assert (lost(played), status(played, "Ana")["cp"]) == (dice, 30 - cp)


def test_a_stone_fist_adds_to_the_ranks_dice():
    assert lost(hit(jutsu("taijutsu", cp=2, damage="2"), faces=[4])) == 5


def test_a_cutting_wind_pierces_some_dr():
    art = jutsu(cp=4, damage="1d6", clauses=[{"grants": "pierce 2"}])
    assert [lost(hit(art, faces=[6], target={"dr": dr})) for dr in (1, 5)] == [6, 3]


def test_a_bolt_is_doubled_for_twice_the_chakra():
    art = jutsu(cp=2, damage="1d4", times=2)
    played = hit(art, faces=[3, 4], say="attack with Art x2")
    assert (lost(played), status(played, "Ana")["cp"]) == (7, 26)
    assert "costs 4 CP" in refused(shinobi(art, cp=3), None, "Ana: attack with Art x2")


def test_two_rays_are_paid_for_and_hit_apart_and_a_bonus_counts_once():
    ana = shinobi(jutsu(cp=3, damage="2", times=2, separate=True), dice=[15, 15], damage_bonus=5)
    moves = "Ana: attack with Art x2", "Bo: dodge"
    played = fight(ana, shinobi(dice=[1, 19]), *moves)
    assert (lost(played), status(played, "Ana")["cp"]) == (7, 24)
    assert lost(fight(ana, shinobi(dice=[1, 1]), *moves)) == 9


def test_a_counter_that_wins_ends_every_strike():
    ana = shinobi(jutsu(cp=3, damage="2", strikes=3), dice=[5])
    played = fight(ana, shinobi(dice=[15, 3]), "Ana: attack with Art", "Bo: counter")
    assert (lost(played), lost(played, "Ana")) == (0, 2)


def test_quicksand_is_answered_only_by_a_dodge():
    ana = shinobi(jutsu(cp=6, stun="physical", answers=["dodge"]), dice=[15])
    for answer in ("block", "endure", "counter"):
        assert "only by dodge" in refused(ana, None, "Ana: attack with Art", f"Bo: {answer}")
    played = fight(ana, shinobi(dice=[1, 1], str=9, dex=2), "Ana: attack with Art", "Bo: defend")
    assert (bonuses(played, "Bo")[0], status(played, "Bo")["conditions"]) == (2, ["stunned"])


def test_an_uppercut_bars_attacks_and_hampers_defence_until_it_is_shaken_off():
    on_them = {"on": "target", "lasts": "1", "resisted_by": ["dex", "con"]}
    clauses = [on_them | {"bars": True, "using": ["attack"]}, on_them | {"grants": "def -2"}]
    ana, moves = shinobi(jutsu("taijutsu", cp=4, clauses=clauses), dice=[15, 2]), ("Ana: attack with Art", "Bo: dodge")
    assert "bars that" in refused(ana, shinobi(dice=[1, 14]), *moves, "Bo: attack")
    assert fight(ana, shinobi(dice=[1, 14]), *moves).match.fight.named("Bo").total("def") == -2
    assert waiting(fight(ana, shinobi(dice=[1, 15]), *moves, "Bo: attack")) == ["Ana"]


def test_a_flash_dims_detection_for_rounds_on_a_die():
    art = jutsu(cp=2, damage="1", clauses=[{"on": "target", "grants": "detection -2", "lasts": "1d4"}])
    ana = shinobi(art, dice=[15, 3, 10, 10])
    played = fight(
        ana,
        shinobi(dice=[1, 11, 11]),
        "Ana: attack with Art",
        "Bo: dodge",
        "Bo: pass",
        "Ana: hide",
        hiding_contest=True,
    )
    assert "Bo is under Art for 3 rounds: −2 detection." in story(played)
    assert (bonuses(played, "Bo")[1:], status(played, "Ana")["conditions"]) == ([-2, -2], ["hidden"])


def test_a_seal_bars_elemental_jutsu_and_drains_chakra():
    clauses = [{"grants": "cp_damage 4"}, {"on": "target", "bars": True, "using": ["elemental"], "lasts": "2"}]
    ana = shinobi(jutsu(cp=5, clauses=clauses), dice=[15])
    bo = shinobi(jutsu(element="fire", cp=1, damage="1"), jutsu(name="Plain", cp=1, damage="1"), dice=[1])
    moves = "Ana: attack with Art", "Bo: dodge"
    assert "bars that" in refused(ana, bo, *moves, "Bo: attack with Art")
    assert status(fight(ana, bo, *moves, "Bo: attack with Plain"), "Bo")["cp"] == 25


def test_a_jutsu_cools_down_for_its_users_turns():
    ana, round_ = shinobi(jutsu(cp=1, damage="1", cooldown=1), dice=[15]), ("Bo: pass", "Ana: pass")
    moves = "Ana: attack with Art", "Bo: dodge"
    assert "ready again in 1 turn" in refused(ana, shinobi(dice=[1]), *moves, "Bo: pass", moves[0])
    assert waiting(fight(ana, shinobi(dice=[1]), *moves, *round_, "Bo: pass", moves[0])) == ["Bo"]


# Defences


def test_a_gust_blocks_only_melee_under_a_rank():
    bo = shinobi(jutsu(use="defence", cp=2, only_against=["melee", "not rank b"]), dice=[15], wis=4)
    for attack in (jutsu(damage="1", cp=1), jutsu("taijutsu", rank="B")):
        assert "only against melee" in refused(shinobi(attack), bo, "Ana: attack with Art", "Bo: defend with Art")
    played = fight(shinobi(dice=[5]), bo, "Ana: attack", "Bo: defend with Art")
    assert (bonuses(played, "Bo"), lost(played)) == ([4], 0)


@pytest.mark.parametrize(("element", "bonus"), [("water", 1), ("fire", 0)])
def test_a_wall_is_better_against_one_element(element, bonus):
    bo = shinobi(jutsu(use="defence", cp=4, clauses=[{"grants": "wis 1", "against": ["water"]}]), dice=[15])
    ana = shinobi(jutsu(element=element, cp=1, damage="1"), dice=[5])
    assert bonuses(fight(ana, bo, "Ana: attack with Art", "Bo: defend with Art"), "Bo") == [bonus]


def test_a_flare_dazzles_a_melee_attacker_until_their_turn():
    clause = {"on": "target", "grants": "def -1", "against": ["melee"], "lasts": "next turn"}
    ana = shinobi(jutsu(cp=1, damage="1"), dice=[5, 19])
    bo = shinobi(jutsu(use="defence", cp=4, clauses=[clause]), dice=[15, 2])
    rest = "Bo: defend with Art", "Bo: attack", "Ana: dodge"
    played = fight(ana, bo, "Ana: attack", *rest)
    assert (bonuses(played, "Ana"), played.match.fight.named("Ana").effects) == ([0, -1], [])
    assert bonuses(fight(ana, bo, "Ana: attack with Art", *rest), "Ana") == [0, 0]


def test_a_shell_is_bought_by_the_point_wears_away_and_is_not_pierced():
    shell = jutsu(use="buff", also="defence", cp=1, times=5, clauses=[{"grants": "shield 1"}])
    ana = shinobi(jutsu(cp=1, damage="3", clauses=[{"grants": "pierce 9"}]), dice=[15, 15])
    blow = "Ana: attack with Art"
    played = fight(ana, shinobi(shell, dice=[1, 1]), blow, "Bo: defend with Art x5", "Bo: pass", blow, "Bo: dodge")
    assert (lost(played), status(played, "Bo")["cp"]) == (1, 25)
    assert "Bo is no longer under Art." in story(played)
    assert lost(fight(ana, shinobi(shell, dice=[1]), "Ana: pass", "Bo: use Art x2", blow, "Bo: dodge")) == 1


@pytest.mark.parametrize(("rank", "cp", "damage"), [("genin", 3, 18), ("chuunin", 5, 16), ("jounin", 8, 14)])
def test_padding_soaks_a_blow_by_rank_and_blocks_the_unblockable(rank, cp, damage):
    clauses = [
        {"rank": "genin", "grants": "soak 3"},
        {"rank": "chuunin", "grants": "soak_percent 25, cost 2"},
        {"rank": "jounin", "grants": "soak_percent 33, cost 5"},
        {"on": "always", "allows": True, "using": ["block"], "against": ["unblockable"], "grants": "def -2"},
    ]
    bo = shinobi(jutsu("taijutsu", use="defence", cp=3, free=True, clauses=clauses), dice=[1], rank=rank)
    ana = shinobi(jutsu(cp=1, damage="21", answers=["not block"]), dice=[15])
    played = fight(ana, bo, "Ana: attack with Art", "Bo: defend with Art")
    assert (lost(played), status(played, "Bo")["cp"], bonuses(played, "Bo")) == (damage, 30 - cp, [-2])
    assert "anything but block" in refused(ana, None, "Ana: attack with Art", "Bo: block")


# Buffs


def test_a_tailwind_helps_one_melee_attack():
    wind = jutsu(use="buff", cp=3, free=True, clauses=[{"grants": "atk 1", "using": ["melee"], "lasts": "one roll"}])
    ana, again = shinobi(wind, jutsu(name="Bolt", cp=1, damage="1"), dice=[1] * 3), ("Bo: dodge", "Bo: pass")
    moves = "Ana: use Art", "Ana: attack with Bolt", *again, "Ana: attack", *again, "Ana: attack", "Bo: dodge"
    assert bonuses(fight(ana, shinobi(dice=[19] * 3), *moves), "Ana") == [0, 1, 0]


def test_a_breeze_throws_tools_by_wis_with_no_penalty_at_a_cost_for_each():
    clause = {"stat": "wis", "grants": "cost 2, repeat_penalty -9", "using": ["thrown"], "lasts": "one roll"}
    breeze = jutsu(name="Breeze", use="buff", free=True, clauses=[clause])
    ana = shinobi(breeze, tool(damage="1", times=3, repeat_penalty=1), dice=[15], wis=6)
    played = fight(ana, shinobi(dice=[1]), "Ana: use Breeze", "Ana: attack with Art x3", "Bo: dodge")
    assert (bonuses(played, "Ana"), status(played, "Ana")["cp"], lost(played)) == ([6], 24, 3)


def test_a_plan_helps_the_team_for_rolled_rounds_and_its_maker_while_it_is_off():
    clauses = [
        {"on": "team", "grants": "atk 1, def 2", "lasts": "1d4+1"},
        {"on": "always", "grants": "def 1", "unless": "Art"},
    ]
    ana = shinobi(jutsu(use="buff", cp=3, free=True, clauses=clauses), dice=[1], team="leaf")
    round_ = "Ana: pass", "Bo: pass", "Cy: pass"

    def defences(*moves):
        played = fight(ana, None, *moves, others={"Cy": shinobi(team="leaf")})
        return [played.match.fight.named(name).total("def") for name in ("Ana", "Bo", "Cy")]

    assert defences() == defences("Ana: use Art", *round_, *round_) == [1, 0, 0]
    assert defences("Ana: use Art", *round_) == [2, 0, 2]


def test_an_eye_is_released_and_stops_costing_upkeep():
    ana, round_ = shinobi(jutsu(use="buff", cp=2, upkeep=3, grants="atk 1")), ("Ana: pass", "Bo: pass")
    played = fight(ana, None, "Ana: use Art", "Bo: pass", "Ana: release Art", *round_, *round_)
    assert status(played, "Ana")["cp"] == 25
    assert "no buff running" in refused(ana, None, "Ana: release")


# Bloodlines


@pytest.mark.parametrize(
    ("rank", "step"), [("academy student", 0), ("advanced genin", 1), ("chuunin", 2), ("jounin", 3)]
)
def test_a_healers_blood_steps_by_rank(rank, step):
    gift = passive(
        {"grants": "atk 1/2/3, def 1/2/3", "using": ["medical", "light"]}, {"grants": "hp 10/15/20, heal 10/20/30"}
    )
    ana = shinobi(gift, jutsu(element="light", cp=1, damage="1"), dice=[1, 1, 1], rank=rank)
    moves = (
        "Ana: attack with Art",
        "Bo: dodge",
        "Bo: pass",
        "Ana: attack",
        "Bo: dodge",
        "Referee: call Ana heal | a wound",
    )
    played = fight(ana, shinobi(dice=[19, 19]), *moves)
    assert (bonuses(played, "Ana"), status(played, "Ana")["hp"]) == ([step, 0, 10 * step], [50, 60, 65, 70][step])


def test_a_scholars_clan_jutsu_roll_int_and_cost_less():
    gift = passive(
        {"stat": "int", "using": ["clan"]},
        {"grants": "int 1/2/3"},
        {"grants": "cost -1/2/2", "using": ["shadow", "elementless"]},
    )
    played = hit(gift, jutsu(cp=5, damage="1", tags=["clan"]), rank="chuunin", int=5, wis=1)
    assert (bonuses(played, "Ana"), status(played, "Ana")["cp"]) == ([7], 27)
    assert status(hit(gift, jutsu(cp=5, damage="1", element="fire")), "Ana")["cp"] == 25


def test_keen_eyes_add_to_wis_and_to_spot():
    bo = shinobi(passive({"grants": "wis 1/2/3, spot 10/15/20"}), dice=[5, 5])
    played = fight(shinobi(dice=[12]), bo, "Ana: hide", "Referee: call Bo wis | a hunch", hiding_contest=True)
    assert (bonuses(played, "Bo"), status(played, "Ana")["conditions"]) == ([10, 1], [])


def test_an_archers_arm_rolls_wis_and_adds_a_die():
    gift = passive({"stat": "wis", "damage": "1d4", "using": ["bow", "clan"]})
    played = hit(gift, jutsu("taijutsu", tags=["bow"], no_base=True, damage="2"), faces=[3], wis=4)
    assert (bonuses(played, "Ana"), lost(played)) == ([4], 5)


def test_sap_regenerates_and_study_deepens_the_pool():
    gift = passive({"grants": "hp_regen 1/2/3, cp_regen 1/2/3, hp 5/10/10"}, {"grants": "wis 1/2/3, cp 5/10/10"})
    ana = shinobi(gift, rank="chuunin")
    played = fight(ana, None, "Referee: set Ana hp -9 | x", "Referee: set Ana cp -9 | x", "Ana: pass", "Bo: pass")
    assert (status(played, "Ana")["hp"], status(played, "Ana")["cp"]) == (53, 33)


def test_a_broad_frame_adds_hp_and_dr():
    bo = shinobi(passive({"grants": "str 1/2/3, dr 2/3/4"}, grants="hp 10"), dice=[1], rank="jounin")
    played = fight(shinobi(jutsu(cp=1, damage="9"), dice=[15]), bo, "Ana: attack with Art", "Bo: block")
    assert (status(played, "Bo")["hp"], bonuses(played, "Bo")) == (55, [3])


def test_a_swordsman_has_no_weapon_penalty_pierces_and_adds_dice():
    gift = passive(
        {"grants": "weapon_penalty -99, dex 1/2/3"},
        {"grants": "pierce 2/3/4", "damage": "1d4/1d6/1d8", "using": ["kenjutsu"]},
    )
    armed = {"weapon": "katana", "two_weapons": True, "rank": "chuunin", "options": CHART}
    played = hit(gift, faces=[4, 4, 6, 6], say="attack with weapon", target={"dr": 5}, **armed)
    assert (bonuses(played, "Ana"), lost(played)) == ([2], 18)


@pytest.mark.parametrize(("keeps", "damage"), [(False, 1), (True, 3)])
def test_one_stat_stands_in_for_another_with_or_without_its_bonus(keeps, damage):
    gift = passive({"stat": "int", "instead_of": "str", "keeps_stat_damage": keeps})
    played = hit(gift, faces=[2], say="attack", int=12, options=STAT_DAMAGE)
    assert (bonuses(played, "Ana"), lost(played)) == ([12], damage)


# Tools


def test_knives_are_thrown_several_at_once_by_rank_until_none_is_left():
    knives = tool(
        damage="1d6",
        no_bonus=True,
        stock=3,
        times=2,
        separate=True,
        repeat_penalty=1,
        clauses=[{"grants": "times 0/1/2"}],
    )
    ana, bo = shinobi(knives, dice=[15, 6, 15, 5, 15, 4], rank="chuunin", damage_bonus=9), shinobi(dice=[1] * 3)
    moves = "Ana: attack with Art x3", "Bo: dodge"
    played = fight(ana, bo, *moves)
    assert (bonuses(played, "Ana"), lost(played)) == ([0, -1, -2], 15)
    assert "no uses of Art left" in refused(ana, bo, *moves, "Bo: pass", "Ana: attack with Art")
    assert "x3" in refused(ana | {"rank": "genin"}, bo, moves[0])


@pytest.mark.parametrize(("level", "face"), [(0, 4), (25, 6), (31, 8)])
def test_a_fan_of_stars_is_one_roll_with_dice_by_level(level, face):
    clauses = [{"level": least, "damage": f"1d{sides}"} for least, sides in ((1, 4), (21, 6), (31, 8))]
    stars = tool(stat="dex", stock=12, times=5, repeat_penalty=1, clauses=clauses)
    played = hit(stars, faces=[face] * 3, say="attack with Art x3", level=level)
    assert (bonuses(played, "Ana"), lost(played)) == ([-2], 3 * face)


@pytest.mark.parametrize(("die", "conditions"), [(18, []), (19, ["stunned"])])
def test_pins_stun_the_nerves_on_a_high_die(die, conditions):
    ana = shinobi(tool(damage="1", stock=12, stun="neural", stun_from=19), dice=[die])
    played = fight(ana, shinobi(dice=[1, 1], cha=3, dex=7), "Ana: attack with Art", "Bo: dodge")
    assert (status(played, "Bo")["conditions"], bonuses(played, "Bo")[1:]) == (conditions, [3] if conditions else [])


def test_a_great_star_adds_body_dice_and_uses_up_its_stock():
    played = hit(tool(no_base=False, damage="1d8", stock=3), faces=[4, 8])
    assert (lost(played), "Ana uses Art, and has 2 left." in story(played)) == (11, True)


@pytest.mark.parametrize(("answer", "bonus"), [("block", -2), ("dodge", 0)])
def test_a_thrown_charge_is_harder_to_block(answer, bonus):
    ana = shinobi(tool(damage="9", area=True, stock=3, clauses=[{"grants": "atk 2", "against": ["block"]}]), dice=[15])
    assert bonuses(fight(ana, shinobi(dice=[1]), "Ana: attack with Art", f"Bo: {answer}"), "Bo") == [bonus]


def test_thrown_spikes_hamper_and_spoil_a_sneak_attack():
    on_them = {"on": "target", "lasts": "1d4"}
    clauses = [on_them | {"grants": "atk -1, def -1"}, on_them | {"bars": True, "using": ["sneak"]}]
    ana = shinobi(tool(area=True, stock=3, clauses=clauses), dice=[15, 4, 1, 1, 19])
    moves = "Ana: attack with Art", "Bo: dodge", "Bo: hide", "Ana: pass", "Bo: attack", "Ana: dodge"
    assert bonuses(fight(ana, shinobi(dice=[1, 9, 9, 2]), *moves, hiding_contest=True), "Bo")[-1] == -1


def test_smoke_either_hides_its_user_or_chokes_a_foe():
    clauses = [{"grants": "hide 5"}, {"on": "target", "grants": "atk -1, def -1", "lasts": "1d4"}]
    smoke = tool(also="hide", area=True, stock=3, clauses=clauses)
    hidden = fight(shinobi(smoke, dice=[6, 11]), shinobi(dice=[10, 10]), "Ana: use Art", hiding_contest=True)
    assert (bonuses(hidden, "Ana"), status(hidden, "Ana")["conditions"]) == ([5, 0], ["hidden"])
    assert hit(smoke, faces=[2]).match.fight.named("Bo").total("def") == -1


# Hiding


def test_hiding_is_won_twice_earns_a_sneak_attack_and_comes_once_unless_a_gift_says_more():
    dice, bo = [10, 10, 15, 2, 10], shinobi(dice=[11, 11, 1])
    ana = shinobi(dice=dice, skills="hide 2, move silently 3")
    moves = "Ana: hide", "Bo: pass", "Ana: attack", "Bo: dodge", "Bo: pass"
    played = fight(ana, bo, *moves, hiding_contest=True)
    assert (bonuses(played, "Ana"), lost(played)) == ([2, 3, 2], 11)
    assert "cannot hide again" in refused(ana, bo, *moves, "Ana: hide", hiding_contest=True)
    gifted = ana | {"jutsu": [passive(grants="hides 1")], "dice": [*dice, 1]}
    again = fight(gifted, shinobi(dice=[11, 11, 1, 9]), *moves, "Ana: hide", hiding_contest=True)
    assert "Bo keeps track of Ana." in story(again)
    assert "hiding_contest" in refused(ana, bo, "Ana: hide")


# Charts


def test_a_player_picks_the_stat_and_only_the_one_rolled_adds_damage():
    sheet = {"str": 15, "dex": 17, "options": STAT_DAMAGE}
    by_dex, by_str = hit(faces=[2], say="attack", **sheet), hit(faces=[2, 4], say="attack using str", **sheet)
    assert [(bonuses(each, "Ana"), lost(each)) for each in (by_dex, by_str)] == [([17], 1), ([15], 5)]


@pytest.mark.parametrize(
    ("sheet", "faces", "penalty", "damage"),
    [
        ({"weapon": "Katana"}, [8], -2, 8),
        ({"weapon": "kunai", "rank": "advanced chuunin", "two_weapons": True}, [8, 4], -1, 12),
        ({"weapon": "large", "rank": "jounin", "str": 10}, [8, 8], 10, 17),
    ],
)
def test_a_weapon_has_the_charts_dice_for_its_size_and_its_bearers_rank(sheet, faces, penalty, damage):
    played = hit(faces=faces, say="attack with weapon", options=CHART, **sheet)
    assert (bonuses(played, "Ana"), lost(played)) == ([penalty], damage)


@pytest.mark.parametrize(
    ("sheet", "options", "words"),
    [
        ({"weapon": "katana"}, {}, "no weapon dice"),
        ({"weapon": "katanna"}, CHART, "Did you mean “katana”"),
        ({"weapon": "halberd"}, CHART, "needs STR 10"),
        ({"weapon": "halberd", "str": 10, "two_weapons": True}, CHART, "two large weapons"),
        ({"rank": "Kage"}, {}, "goes in the house rules"),
    ],
)
def test_what_the_charts_lack_is_refused(sheet, options, words):
    with pytest.raises(SetupError, match=words):
        fight(shinobi(**sheet), None, **options)


def test_a_servers_own_rank_has_its_dice_and_the_steps_that_it_counts_as():
    options = {"ranks": [{"name": "Kage", "taijutsu": "2d6", "critical": "1d12"}], "spar": "safe"}
    ana = shinobi(passive({"grants": "atk 1/2/3"}), rank="kage", dice=[20, 6, 6, 12])
    played = fight(ana, shinobi(dice=[1]), "Ana: attack", "Bo: dodge", **options)
    assert (bonuses(played, "Ana"), lost(played)) == ([3], 24)


@pytest.mark.parametrize(
    ("brackets", "words"), [("Fuuton", "could be Fuuton: Gust or Fuuton: Gale Wall"), ("Gsut", "close to Fuuton: Gust")]
)
def test_brackets_that_fit_several_jutsu_or_nearly_fit_one_are_refused(brackets, words):
    ana = shinobi(*(jutsu(name=f"Fuuton: {name}", cp=2, damage="1") for name in ("Gust", "Gale Wall")))
    assert words in refused(ana, None, f"Ana: attack | blows [{brackets}]")
    assert status(fight(ana, None, "Ana: attack | blows [brb, tea]"), "Ana")["cp"] == 30
    assert status(fight(ana, None, f"Ana: attack with Fuuton: Gust | blows [{brackets}]"), "Ana")["cp"] == 28


def test_a_log_of_the_first_release_is_read_with_whole_names_only():
    match = fight(shinobi(jutsu(name="Fuuton: Gust", cp=2, damage="1")), None).match
    match.seating = replace(match.seating, later_readings=False)
    assert match.play("Ana", "attack | blows [Gust]").move.words == "attack Bo"
