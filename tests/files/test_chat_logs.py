"""From a game's chat log to moves. The logs are model-written, in the game's layout."""

import pytest

from dicefight.core.errors import SetupError
from dicefight.core.rules.setup import Setup
from dicefight.files.chat_logs.following import GrowingLog
from dicefight.rulebooks import all_rulebooks
from dicefight.rulebooks.nwn import NWN
from tests.game_log import logged
from tests.logged_fights import Referee, logged_fight, state_of

ANA, BO = {"name": "Ana", "str": 16, "con": 16}, {"name": "Bo", "dex": 14, "con": 16, "weapon": "axe", "team": "b"}
GRUKK = {"name": "Grukk", "con": 16, "team": "b"}
WIZARD = {"name": "Ilyra", "classes": "wizard 9", "int": 18, "con": 16, "position": 30}


def check(who, kind, face, added=0):
    return f"{who}: {kind}, Roll 1d20: {face}{f' + Modifier: {added}' if added else ''} = Total: {face + added}"


SWING = ["Ana: *cuts low at his knee*", check("Ana", "Strength Check", 14, 3)]
DUCK = ["Bo: *hops back*", check("Bo", "Dexterity Check", 9, 2)]
EXCHANGE = ['Ana: attack "Bo" | *cuts low at his knee*', "Bo: defend | *hops back*"]


def refereeing(sheets, log):
    """The fighters go in the order given."""
    referee = Referee(Setup.checked(NWN, sheets), log if isinstance(log, str) else logged(*log))
    for place, sheet in enumerate(sheets):
        referee.say(f"{sheet['name']}: roll {20 - 4 * place}")
    return referee


def moves(sheets, log):
    return refereeing(sheets, log).confirm_all()[0]


def stop(sheets, log):
    made, proposal = refereeing(sheets, log).confirm_all()
    assert made == []
    return proposal


@pytest.mark.parametrize("first", range(0, 60, 10))
def test_a_random_fights_log_gives_that_fight_back_or_stops_to_ask(first):
    proposed = total = 0
    for seed in range(first, first + 10):
        fight = logged_fight(seed)
        referee = Referee(fight.setup, "\n".join(fight.lines))
        while (at := referee.moves_made) < len(fight.moves):
            proposal = referee.proposal()
            referee.confirm(proposal, None if proposal.settles else [fight.moves[at]])
            assert state_of(referee.match) == fight.states[referee.moves_made], (seed, proposal.moves)
            assert proposal.settles or proposal.question
            proposed += proposal.settles
        total += len(fight.moves)
        referee.log = "\n".join(fight.lines)
        assert not referee.proposal().settles, seed
    assert proposed > 0.9 * total


def doubled(*lines, channel="Talk"):
    twins = (f"[account] {line.replace(': ', f': [{channel}] ', 1)} \n" for line in lines)
    return [stamped + twin for stamped, twin in zip(logged(*lines).splitlines(keepends=True), twins, strict=True)]


def test_a_doubled_line_counts_once_and_the_same_words_later_count_again():
    answer = ["Bo: *brings the axe down*", check("Bo", "Strength Check", 2), check("Ana", "Dexterity Check", 9)]
    referee = refereeing([ANA, BO], "".join(doubled(*SWING, *DUCK, *answer, *SWING, *DUCK)))
    made, _ = referee.confirm_all()
    assert made[:2] == made[-2:] == EXCHANGE
    assert referee.match.summary()["fighters"]["Bo"]["hits"] == 2


def test_only_the_twin_of_a_line_says_that_it_was_private():
    log = doubled("Ana: I will fake a retreat", channel="Party") + doubled("x: -", *SWING, *DUCK)[1:]
    assert moves([ANA, BO], "".join(log)) == EXCHANGE


@pytest.mark.parametrize(
    "noise",
    [
        "Ana : Initiative Roll : 9 : (8 + 1 = 9)",
        "Ana: Initiative Roll : 9 : (8 + 1 = 9)",
        "Ana attacks Bo : *hit* : (12 + 5 = 17)",
        "Ana damages Bo: 5 (5 Physical)",
        "Ana : Healed 5 hit points.",
        "Ana : Fortitude Save vs. Poison : *success* : (12 + 4 = 16 vs. DC: 12)",
        "Ana : Something that a later version of the game says",
        "Ana: [Tell] *casts fireball*",
        "Ana: [DM] is he evil",
        "Ana: (( brb ))",
        "Ana: (OOC: dog)",
        "Ana: [Shout] Server reset in 10 minutes",
        check("Bo", "Spot Check", 11),
        "Ana Brightwater: *watches*",
        check("Ana Brightwater", "Strength Check", 1),
        "Ana: Roll 1d6: 3 = Total: 3",
    ],
)
def test_noise_changes_nothing(noise):
    assert moves([ANA, BO], [noise, SWING[0], noise, SWING[1], noise, *DUCK]) == EXCHANGE


def test_one_who_has_no_surname_is_not_taken_for_feedback():
    assert moves([ANA, BO], [each.replace(": ", " : ", 1) for each in (*SWING, *DUCK)]) == EXCHANGE


def test_two_speakers_who_could_be_one_fighter_are_asked_about_once():
    rolls = [check("Ana Brightwater", "Dexterity Check", 20), check("Ana Stormwind", "Dexterity Check", 15)]
    referee = Referee(Setup.checked(NWN, [ANA, BO]), logged(*rolls, check("Bo", "Dexterity Check", 3, 2)))
    asked = referee.proposal()
    assert (asked.moves, len(asked.choices)) == ([], 2)
    referee.confirm(asked, asked.choices[1:])
    referee.confirm_all()
    assert referee.match.fight.order == ["Ana", "Bo"]
    referee.log += "\n" + check("Ana Brightwater", "Strength Check", 19)
    assert "“Ana Brightwater”, who are not fighting" in referee.proposal().notes[0]


@pytest.mark.parametrize("emote", ["hurls a fireball at Bo and Grukk", "casts Fireball", "throws a fireball at Grukk"])
def test_an_area_spell_takes_all_who_are_named_or_save(emote):
    log = [f"Ilyra: *{emote}*", check("Grukk", "Reflex Save", 2), "Bo: *dives*", check("Bo", "Reflex Save", 3, 2)]
    assert moves([{**WIZARD, "spells": "fireball"}, BO, GRUKK], log) == [
        f'Ilyra: cast fireball "Bo" "Grukk" | *{emote}*'
    ]


def test_a_save_is_never_an_attack_and_concentration_shows_a_defensive_cast():
    wizard, cast = {**WIZARD, "spells": "hold person", "position": 0}, "Ilyra: *casts hold person on Bo*"
    save = check("Bo", "Will Save", 19)
    assert moves([wizard, BO], [cast, save]) == ['Ilyra: cast hold person "Bo" | *casts hold person on Bo*', "Bo: pass"]
    assert "defensively" in moves([wizard, BO], [cast, check("Ilyra", "Concentration Check", 19, 3), save])[0]
    assert "Will Save" in stop([ANA, BO], [check("Ana", "Will Save", 19), *DUCK]).question


@pytest.mark.parametrize(
    ("emote", "move"),
    [
        ("raises her shield and swings", 'attack "Bo"'),
        ("reels from the magic missile, and swings", 'attack "Bo"'),
        ("slashes at his leg", 'attack "Bo"'),
        ("makes a called shot at his leg", 'attack "Bo" leg'),
        ("tries to disarm him", 'attack "Bo" disarm'),
        ("does not try to disarm him, and cuts low", 'attack "Bo"'),
        ('cuts low at him* "I will disarm you, and cast magic missile!" *grins', 'attack "Bo"'),
        ("drops her sword point and thrusts", 'attack "Bo"'),
    ],
)
def test_what_an_emote_names(emote, move):
    ana = {**ANA, "spells": "shield, magic missile", "feats": "disarm", "weapon": "sword"}
    assert moves([ana, BO], [f"Ana: *{emote}*", SWING[1], *DUCK])[0] == f"Ana: {move} | *{emote}*"


def test_an_aside_can_name_a_move_and_stays_out_of_the_story():
    log = [f"{SWING[0]} // sorry, was that my turn?", "Ana: // knockdown", SWING[1], *DUCK]
    assert moves([{**ANA, "feats": "knockdown"}, BO], log)[0] == 'Ana: attack "Bo" knockdown | *cuts low at his knee*'


def test_how_a_blow_was_taken_is_told_and_is_no_part_of_a_later_move():
    answer = ["Bo: *brings the axe down*", check("Bo", "Strength Check", 2), check("Ana", "Dexterity Check", 9)]
    log = [*SWING, *DUCK, "Ana: *grins, and thinks of a knockdown*", *answer, *SWING, *DUCK]
    made = moves([{**ANA, "feats": "knockdown"}, BO], log)
    assert (made[2], made[-2:]) == ("Ana: emote | *grins, and thinks of a knockdown*", EXCHANGE)


def test_a_defence_that_was_not_rolled_does_not_take_the_next_attacks_roll():
    log = [*SWING, "Bo: *takes it*", "Bo: *chops at her head*", check("Bo", "Strength Check", 12)]
    made, asked = refereeing([ANA, BO], [*log, check("Ana", "Dexterity Check", 9)]).confirm_all()
    assert (made, asked.question.startswith("Bo is to defend")) == (EXCHANGE[:1], True)


def test_a_cure_on_her_is_not_on_the_caster():
    cleric = {"name": "Cade", "team": "a", "spells": "cure light wounds"}
    [move] = moves([cleric, {**ANA, "team": "a"}, {**BO, "position": 50}], ["Cade: *casts cure light wounds on her*"])
    assert move.startswith('Cade: cast cure light wounds "Ana"')


def test_a_speaker_with_a_title_is_the_fighter():
    assert moves([ANA, BO], [*(f"Lady {each}" for each in SWING), *DUCK]) == EXCHANGE


def test_a_skill_check_before_the_fight_is_not_initiative():
    rolls = [check("Ana", "Taunt Check", 1), check("Ana", "Dexterity Check", 15), check("Bo", "Dexterity Check", 3, 2)]
    referee = Referee(Setup.checked(NWN, [ANA, BO]), logged(*rolls, *SWING, *DUCK))
    assert referee.confirm_all()[0] == EXCHANGE


def test_a_paste_that_ends_between_a_lines_two_forms_counts_it_once():
    *first, twin = "".join(doubled(*SWING, *DUCK)).splitlines()
    referee = refereeing([ANA, BO], "\n".join(first))
    referee.confirm_all()
    referee.log = twin
    assert referee.proposal().rest == []


def test_a_charge_is_a_move_only_if_the_attack_needs_it():
    log = ["Ana: *charges at Bo and swings*", SWING[1], *DUCK]
    assert moves([ANA, BO], log)[0].startswith("Ana: attack")
    assert moves([ANA, {**BO, "position": 20}], log)[:2] == [
        'Ana: approach "Bo"',
        'Ana: attack "Bo" | *charges at Bo and swings*',
    ]


@pytest.mark.parametrize(
    ("sheets", "log", "choice"),
    [
        ([ANA, {**BO, "position": 20}], [*SWING, *DUCK], 'Ana: approach "Bo"'),
        ([{**WIZARD, "spells": "sleep"}, BO], ["Ilyra: *hums*", check("Bo", "Will Save", 3)], 'Ilyra: cast sleep "Bo"'),
        ([{**WIZARD, "spells": "magic missile"}, BO, GRUKK], ["Ilyra: *casts magic missile*"], 'missile "Grukk"'),
        (
            [{**ANA, "spells": "shield"}, BO],
            ["Ana: *raises her shield*", "Bo: *swings at her head*", check("Bo", "Strength Check", 3)],
            "Ana: pass",
        ),
        (
            [{**ANA, "shield": True}, BO],
            ["Ana: *holds her ground*", "Bo: *comes on*", check("Bo", "Strength Check", 19), SWING[1]],
            "Ana: pass",
        ),
        ([ANA, BO], [check("Bo", "Strength Check", 9), check("Ana", "Dexterity Check", 9)], "Ana: pass"),
    ],
)
def test_where_no_move_or_several_fit_the_referee_picks(sheets, log, choice):
    asked = stop(sheets, log)
    assert asked.question
    assert any(choice in each for each in asked.choices), asked.choices


def test_after_a_pick_the_log_goes_on():
    referee = refereeing([ANA, {**BO, "position": 20}], [*SWING, *DUCK])
    asked = referee.proposal()
    referee.confirm(asked, [each for each in asked.choices if "approach" in each])
    assert referee.confirm_all()[0] == EXCHANGE


def test_a_summon_is_rolled_for_by_its_caster():
    wizard = {**WIZARD, "spells": "summon creature iii", "position": 5, "concentration": 20}
    log = [
        "Ilyra: *casts summon creature III*",
        check("Ilyra", "Concentration Check", 9, 20),
        "Ilyra: *the wolf leaps at Bo*",
        check("Ilyra", "Strength Check", 12),
        *DUCK,
    ]
    assert moves([wizard, BO], log)[1:] == ['Dire wolf: attack "Bo" | *the wolf leaps at Bo*', EXCHANGE[1]]


@pytest.mark.parametrize("line", ["Ana: rolled a 14 on a d20", "Ana: Roll 1d20: 14 + Modifier: 3 = Total: 19"])
def test_a_roll_that_cannot_be_read_is_reported_and_stops_the_log_unless_it_is_made_again(line):
    asked = stop([ANA, BO], [SWING[0], line, *DUCK])
    assert asked.question
    assert any("DMFI" in each or "adds up to 17" in each for each in asked.notes)
    referee = refereeing([ANA, BO], [SWING[0], line, SWING[1], *DUCK])
    assert referee.proposal().notes
    assert referee.confirm_all()[0] == EXCHANGE


def test_an_initiative_that_one_player_pasted_leaves_the_others_to_the_log():
    log = logged(check("Ana", "Dexterity Check", 15), check("Bo", "Dexterity Check", 3, 2), *SWING, *DUCK)
    for pasted in ("roll 3", log.splitlines()[1]):
        referee = Referee(Setup.checked(NWN, [ANA, BO]), log)
        referee.say(f"Bo: {pasted}")
        assert referee.confirm_all()[0] == EXCHANGE


def test_talk_from_before_the_fight_is_no_part_of_its_first_move():
    rolls = [check("Ana", "Dexterity Check", 15), check("Bo", "Dexterity Check", 3, 2)]
    referee = Referee(Setup.checked(NWN, [ANA, BO]), logged("Ana: Draw, sir!", "Bo: *waits*", *rolls, *SWING, *DUCK))
    assert referee.proposal().notes == ["Left out: 2 lines of talk from before the fight."]
    assert referee.confirm_all()[0] == EXCHANGE


def test_a_log_with_no_times_can_be_pasted_again():
    log = "\n".join(f"[account] {each.replace(': ', ': [Talk] ', 1)}" for each in (*SWING, *DUCK))
    referee = refereeing([ANA, BO], log)
    assert referee.confirm_all()[0] == EXCHANGE
    referee.log = log
    assert referee.proposal().moves == []


@pytest.mark.parametrize("book", all_rulebooks(), ids=lambda book: book.key)
def test_in_every_rulebook_a_plain_exchange_needs_no_pick(book):
    model = next(iter(book.ready_made.values()), {})
    rolls = [f"<Serv> {name} rolled 1d20: {face} <Total: {face}>" for name, face in (("Ana", 17), ("Bo", 4)) * 2]
    log = "\n".join([*rolls[:2], "* Ana goes at him with evocation", *rolls[2:]])
    referee = Referee(Setup.checked(book, [{**model, "name": name} for name in ("Ana", "Bo")]), log)
    referee.confirm_all()
    assert [each.text for each in referee.entries if each.throws] == [each.removeprefix("<Serv> ") for each in rolls]


def test_following_goes_on_to_the_games_next_file_and_back(tmp_path):
    first, second = tmp_path / "nwclientLog1.txt", tmp_path / "nwclientLog2.txt"
    second.write_bytes(b"yesterday\r\n")
    first.write_bytes(b"old\r\n")
    log = GrowingLog(first, from_start=False, encoding="cp1251")
    with first.open("ab") as file:
        file.write(b"last\r\n")
    assert log.new_lines() == ["last"]
    second.write_bytes("<c\x01\x02\x03>Иван: здравствуйте\r\nhalf".encode("cp1251"))
    assert log.new_lines() == ["Иван: здравствуйте"]
    first.write_bytes(b"the first file, begun afresh\r\n")
    assert log.new_lines() == ["the first file, begun afresh"]
    with pytest.raises(SetupError, match="not a known encoding"):
        GrowingLog(first, from_start=False, encoding="polish")
