"""What may be said on a turn, and in answer to an attack."""

from collections.abc import Iterator

from dicefight.core.moves.offers import Choice, Number, Offer, Option, aimed, fixed, keyword
from dicefight.core.text.words import counted, signed
from dicefight.rulebooks.nwn import modifiers
from dicefight.rulebooks.nwn.magic import spell_offers
from dicefight.rulebooks.nwn.magic.spells import REACH
from dicefight.rulebooks.nwn.state import Character, Combat

NOT_LETHAL = "This fight is not lethal."


def turn(combat: Combat, fighter: Character) -> Iterator[Offer]:
    spent = f"{fighter.name}'s action for this round went on a counterspell." if fighter.acted else ""
    barred = spent or fighter.hindered("act")
    yield from _melee(combat, fighter, barred or fighter.hindered("attack"))
    yield _shoot(combat, fighter, barred or fighter.hindered("attack"))
    yield from spell_offers.casts(combat, fighter, barred)
    yield from _movement(combat, fighter)
    for verb, feat, rolls in (("favour", "divine favour", "attack"), ("divine-shield", "divine shield", "defence")):
        charisma = modifiers.modifier(fighter, "cha")
        weak = f"{fighter.name} needs a CHA modifier of +1 or more." if charisma < 1 else ""
        yield Offer(
            verb, (), f"+{charisma} to the next {charisma} {rolls} rolls", _lacks(fighter, feat) or barred or weak
        )
    yield from _healing(combat, fighter, barred)
    yield Offer("pickup", (), "take up your weapon", barred if fighter.has("disarmed") else "Nothing has been dropped.")
    yield coup(combat, fighter, barred or fighter.hindered("attack"), anywhere=False)
    listener = combat.pick_opponent(fighter, lambda other: other.untouchable)
    yield aimed("persuade", listener, barred=barred or fighter.hindered("speak"))
    yield Offer("drop", (), "let your weapon fall", "" if fighter.can_be_disarmed else "There is no weapon to drop.")
    yield Offer("pass", (), "end your turn")


def after_action(combat: Combat, fighter: Character) -> list[Offer]:
    """R11."""
    return [*_movement(combat, fighter), Offer("pass", (), "end your turn")]


def _healing(combat: Combat, fighter: Character, barred: str) -> Iterator[Offer]:
    """Offers lay on Hands and potions, for oneself or for someone in reach.

    Those who have neither are not shown them.
    """

    def why_not(other: Character) -> str:
        if other.yielded or other.fallen not in ("", "unconscious"):
            return f"{other.name} is not in the fight."
        return "" if other is fighter else _out_of_reach(fighter, other)

    if fighter.sheet.lays_on_hands:
        spent = f"{fighter.name} has laid on hands in this fight." if fighter.laid_hands else ""
        target = combat.pick("target", why_not, fighter)
        yield aimed("lay-on-hands", target, hint="cures 1 hit, once", barred=spent or barred)
    else:
        yield Offer("lay-on-hands", barred=f"{fighter.name} is no paladin.", quiet=True)
    if fighter.potions:
        potion = Choice("potion", [Option("potion", aliases=("a potion", "healing potion"), quiet=True)], least=0)
        target, hint = (
            combat.pick("target", why_not, fighter),
            f"cures 1 hit, {counted(fighter.potions, 'potion')} left",
        )
        yield aimed("drink", target, potion, hint=hint, barred=barred)
    else:
        yield Offer("drink", barred=f"{fighter.name} has no healing potion.", quiet=True)


def _lacks(fighter: Character, feat: str) -> str:
    return "" if feat in fighter.sheet.standard_feats else f"{fighter.name} does not have the feat {feat}."


def _movement(combat: Combat, fighter: Character) -> Iterator[Offer]:
    """N2, N3."""
    left, here = fighter.feet_left, fighter.position
    stuck = fighter.hindered() or ("" if left or fighter.acted or fighter.moved else f"{fighter.name} cannot move.")
    afraid = stuck or fighter.hindered("advance")
    why = f"{fighter.name} is at {here}, and can go {left} more feet this turn."
    opponents = combat.opponents(fighter)
    other = combat.pick(
        "target",
        lambda each: "Name someone else." if each is fighter else "",
        opponents[0] if len(opponents) == 1 else None,
    )
    other.options = sorted(other.options, key=lambda each: combat.named(each.label) not in opponents)
    walk = f"past {fighter.walk_left} ft, the turn ends" if left > fighter.walk_left else ""
    yield Offer("approach", (other, Number("feet", 0, left, least=0, why=why, loose=True)), walk, afraid)
    yield Offer("retreat", (other, Number("feet", 0, left, why=why)), "", stuck)
    yield Offer(
        "move",
        (Number("position", here - left, here + left, why=why, step=5, on_field=True),),
        "to a place on the field",
        afraid,
    )


def _out_of_reach(fighter: Character, other: Character) -> str:
    if fighter.reaches(other):
        return other.untouchable
    return f"{other.name} is {fighter.distance(other)} feet away, and melee reaches {REACH}."


def _melee_keywords(fighter: Character) -> tuple[Choice, Choice]:
    no_smite = "" if fighter.smites else f"{fighter.name} has no smite left."
    return keyword("smite", no_smite, f"{fighter.smites} left"), keyword("subdual")


def _melee(combat: Combat, fighter: Character, barred: str) -> Iterator[Offer]:
    """N5, N18, N24 to N29. Whom a disarm may be aimed at is its own question, so it has its own offer."""
    armed = f"{fighter.name} has a weapon in hand." if fighter.weapon_in_hand else ""
    specials = [
        Option("knockdown", _lacks(fighter, "knockdown")),
        Option("sap", _lacks(fighter, "sap")),
        Option("stunning-fist", _lacks(fighter, "stunning fist") or armed),
        Option("leg"),
        Option("arm"),
    ]
    keywords, words = _melee_keywords(fighter), combat.options.emote_words
    target = combat.pick_opponent(fighter, lambda other: _out_of_reach(fighter, other))
    hint = signed(modifiers.melee_attack(fighter).bonus)
    yield aimed(
        "attack", target, Choice("special", specials, least=0), *keywords, hint=hint, barred=barred, words=words
    )

    def why_not(other: Character) -> str:
        return _out_of_reach(fighter, other) or ("" if other.can_be_disarmed else f"{other.name} holds no weapon.")

    barred = barred or _lacks(fighter, "disarm")
    target = combat.pick_opponent(fighter, why_not)
    disarm = aimed("attack", target, fixed("special", "disarm"), *keywords, hint=hint, barred=barred, words=words)
    disarm.quiet = bool(disarm.barred)
    yield disarm


def _shoot(combat: Combat, fighter: Character, barred: str) -> Offer:
    """N6."""
    if not fighter.can_shoot:
        return Offer("shoot", barred=f"{fighter.name} has no ranged weapon that they can use.")

    def why_not(other: Character) -> str:
        distance, most = fighter.distance(other), fighter.sheet.range
        if distance > most:
            return f"{other.name} is {distance} feet away, and the weapon reaches {most}."
        return other.untouchable

    melee_only = [Option(each, f"{each.capitalize()} is for melee only.") for each in _MELEE_ONLY]
    arguments = Choice("special", [Option("leg"), Option("arm"), *melee_only], least=0), keyword("subdual")
    target, hint = combat.pick_opponent(fighter, why_not), signed(modifiers.ranged_attack(fighter).bonus)
    return aimed("shoot", target, *arguments, hint=hint, barred=barred, words=combat.options.emote_words)


_MELEE_ONLY = ("knockdown", "disarm", "sap", "stunning-fist", "smite")


def coup(combat: Combat, fighter: Character, barred: str, anywhere: bool) -> Offer:
    """N11, N12."""
    fallen = combat.fallen_opponents(fighter)

    def why_not(other: Character) -> str:
        if other not in fallen:
            return f"{other.name} is not an unconscious opponent."
        return "" if anywhere else _out_of_reach(fighter, other)

    target = combat.pick("target", why_not, fallen[0] if len(fallen) == 1 else None)
    return aimed("coup", target, hint="kill", barred=barred if combat.options.lethal else NOT_LETHAL)


def mercy(combat: Combat, victor: Character) -> list[Offer]:
    return [Offer("spare", (), "end the fight"), coup(combat, victor, "", anywhere=True)]


def defence(defender: Character, attacker: Character, spell: bool) -> Iterator[Offer]:
    """N7, N21."""
    allowed = {words: modifiers.against(check, attacker) for words, check in modifiers.defences(defender).items()}
    bonus = {words: signed(check.bonus) for words, check in allowed.items()}
    best = modifiers.best(allowed.values())
    yield Offer("defend", (), f"your best roll: {best.purpose} {signed(best.bonus)}")
    for verb, needs in (("block", "shield"), ("parry", "melee weapon")):
        unable = "" if verb in allowed else f"{defender.name} has no {needs} that they can use."
        yield Offer(verb, (), bonus.get(verb, ""), unable)
    yield Offer("dodge", (), bonus["dodge"])
    no_monk = "" if "dodge wis" in allowed else f"{defender.name} has no level of monk."
    yield Offer("dodge", (fixed("wis", "wis"),), bonus.get("dodge wis", ""), no_monk, quiet=bool(no_monk))
    spent = "" if defender.epic_dodge else "It comes back at the end of your next turn."
    no_dodge = _lacks(defender, "epic dodge") or ("No spell can be avoided by epic dodge." if spell else spent)
    yield Offer("epic-dodge", (), "avoid it with no roll", no_dodge)


def free_attack(combat: Combat, fighter: Character, caster: Character) -> Iterator[Offer]:
    """N15."""
    target = combat.pick(
        "target", lambda other: "A free attack is on the caster." if other is not caster else "", caster
    )
    hint = f"{signed(modifiers.melee_attack(fighter).bonus)}, and it costs no turn"
    yield aimed("attack", target, *_melee_keywords(fighter), hint=hint, words=combat.options.emote_words)
    yield Offer("pass", (), "let them cast")


def reroll() -> list[Offer]:
    return [Offer("reroll", (), "the second result stands"), Offer("accept")]


def defensive_roll(fighter: Character) -> list[Offer]:
    spent = "" if fighter.defensive_roll else f"{fighter.name}'s defensive roll has been spent meanwhile (N23)."
    return [
        Offer("defensive-roll", (), "DEX against the attack; once in 24 hours", spent),
        Offer("accept", (), "take the hit"),
    ]
