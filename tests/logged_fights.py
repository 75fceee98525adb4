"""Random Neverwinter Nights team fights, written out as the game would log them, and refereed from that log."""

from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random

from dicefight.core.dice.faces import Dice
from dicefight.core.dice.pasted import pasted_roll
from dicefight.core.engine.log import LogEntry
from dicefight.core.engine.match import Match
from dicefight.core.moves.stock_moves import written
from dicefight.core.moves.ways import random_values
from dicefight.core.rules.setup import Setup
from dicefight.core.story.events import Roll
from dicefight.files.chat_logs import proposals
from dicefight.files.chat_logs.played import bookmark
from dicefight.rulebooks.nwn import NWN

_NAMES = ["Ana Stormwind", "Bo", "Ilyra Vane", "Grukk", "Maëlle", "Cy of the Vale"]
_SHEETS = [
    {"str": 16, "con": 16, "weapon": "longsword", "shield": True, "feats": "knockdown, disarm"},
    {"str": 14, "cha": 14, "con": 14, "classes": "paladin 5", "feats": "divine might", "weapon": "mace", "potions": 1},
    {"dex": 18, "con": 14, "ranged_weapon": "longbow", "weapon": "dagger", "feats": "weapon finesse, slippery mind"},
    {
        "int": 18,
        "con": 14,
        "classes": "wizard 9",
        "spells": "fireball x2, magic missile x2, haste, ray of frost, sleep",
    },
    {"wis": 16, "con": 14, "classes": "cleric 7", "spells": "hold person, cure light wounds x2, bless, dispel magic"},
    {
        "cha": 18,
        "con": 14,
        "classes": "sorcerer 6",
        "known_spells": "magic missile, fireball, shield",
        "slots": "0/2/0/2",
    },
]
_ABILITIES = {"STR": "Strength", "DEX": "Dexterity", "WIS": "Wisdom"}
_EMOTES = {
    "attack": ["swings hard at {target}", "lunges at {target} with a shout", "presses in with a quick cut"],
    "shoot": ["looses an arrow at {target}", "draws and shoots at {target}"],
    "cast": ["casts {spell} on {target}", "chants, and hurls {spell} at {target}"],
    "defend": ["ducks", "braces", ""],
    "dodge": ["hops back", "dodges", ""],
    "block": ["blocks it", "lifts the shield"],
    "parry": ["parries", "turns it aside"],
    "approach": ["moves toward {target} by {feet} feet"],
    "retreat": ["backs away {feet} feet from {target}"],
    "favour": ["calls on divine might"],
    "lay-on-hands": ["lays hands on {target}"],
    "drink": ["uses a potion on {target}"],
    "pickup": ["picks up the weapon"],
    "persuade": ["pleads with {target}"],
    "coup": ["gives {target} the coup de grace"],
    "counterspell": ["counterspells with {spell}"],
    "spare": ["spares them", ""],
    "pass": ["", "", "waits"],
}
_SPECIALS = {"leg": "called shot to the leg", "arm": "called shot to the arm"}
_NOISE = [
    "Experience Points Gained:  12",
    "{a} : Initiative Roll : 9 : (8 + 1 = 9)",
    "{a} attacks {b} : *hit* : (12 + 5 = 17)",
    "{a} damages {b}: 5 (5 Physical)",
    "{a} : Fortitude Save vs. Poison : *success* : (12 + 4 = 16 vs. DC: 12)",
    "{a} : Damage Reduction absorbs 5 damage",
    "{a} casts Fireball",
]
_ASIDES = [
    ("{a}", "Party", "I will cast fireball on {b} next"),
    ("{a}", "Tell", "*casts magic missile at {b}*"),
    ("{a}", "DM", "may I attack {b}"),
    ("{a}", "Talk", "// one moment"),
    ("Ana Brightwater", "Talk", "*swings at {b}*"),
    ("Ana Brightwater", "Talk", "Strength Check, Roll 1d20: 20 = Total: 20"),
]


def state_of(match):
    return match.setup.snapshot(match.fight), match.duties


@dataclass
class LoggedFight:
    """`moves` are as the referee would type them, and `states` has how the fight stood before each and at the end."""

    setup: Setup
    moves: list = field(default_factory=list)
    states: list = field(default_factory=list)
    lines: list = field(default_factory=list)


class _Writer:
    def __init__(self, seed):
        self.random = random = Random(seed)
        names = random.sample(_NAMES, random.randint(2, 6))
        sheets = [
            {
                **{"str": 8, "dex": 12} | random.choice(_SHEETS),
                "name": name,
                "team": "ab"[number % 2],
                "position": random.choice([0, 0, 0, 5, 30]),
            }
            for number, name in enumerate(names)
        ]
        self.fight = LoggedFight(Setup.checked(NWN, sheets))
        self.match = begun(self.fight.setup)
        self.doubled, self.now = random.random() < 0.6, datetime(2026, 3, 6, 20, tzinfo=UTC)

    def write(self, most):
        match, fight = self.match, self.fight
        while (len(fight.moves) < most or match.position.answers) and not match.fight.result:
            fight.states.append(state_of(match))
            self.noise()
            fight.moves.append(self.roll() if match.prompt.dice else self.answer())
            match.say(fight.moves[-1])
        fight.states.append(state_of(match))
        return fight

    def stamped(self, text):
        self.now += timedelta(seconds=self.random.randint(1, 9))
        self.fight.lines.append(f"[CHAT WINDOW TEXT] [{self.now:%a %b %d %H:%M:%S}] {text}")

    def say(self, who, text, channel="Talk"):
        self.stamped(f"{who}: {text}" if self.doubled or channel == "Talk" else f"{who}: [{channel}] {text}")
        if self.doubled:
            self.fight.lines.append(f"[account] {who}: [{channel}] {text} ")

    def noise(self):
        names = dict(zip("ab", self.random.sample(self.fight.setup.names, 2), strict=True))
        if self.random.random() < 0.2:
            self.stamped(self.random.choice(_NOISE).format(**names))
        if self.random.random() < 0.2:
            who, channel, text = self.random.choice(_ASIDES)
            self.say(who.format(**names), text.format(**names), channel)

    def roll(self):
        wanted = self.random.choice(self.match.prompt.dice)
        seat, faces = wanted.fighter.name, [self.random.randint(1, wanted.sides) for _ in range(wanted.count)]
        text = f"Roll {wanted.count}d{wanted.sides}: {' + '.join(map(str, faces))} = Total: {sum(faces)}"
        if wanted.sides == 20:
            kind, added = self.kind_of(wanted)
            text = (
                f"{kind}, Roll 1d20: {faces[0]}{f' + Modifier: {added}' if added else ''} = Total: {faces[0] + added}"
            )
        self.say(seat, text)
        line = f"{seat}: [{self.now:%a %b %d %H:%M:%S}] {seat}: {text}"
        if self.doubled and self.random.random() < 0.2:
            self.say(seat, text, "DM")
        return line

    def kind_of(self, wanted):
        """What the dice bag would call the roll, and add to it, as found by trying it."""
        trial, events = copy(self.match), []
        for seat in [wanted.fighter.name, *(each.fighter.name for each in trial.prompt.dice if each is not wanted)]:
            events += trial.play(seat, "roll 1").events
        told = next(each for each in events if isinstance(each, Roll) and each.who == wanted.fighter.name)
        sheet = wanted.fighter.sheet
        if wanted.purpose in ("Fortitude", "Reflex", "Will"):
            return f"{wanted.purpose} Save", sheet.total(wanted.purpose.lower())
        if wanted.purpose[0].isupper():
            return f"{wanted.purpose} Check", sheet.total(wanted.purpose.lower())
        ability = next((source for source, _ in told.modifiers if source in _ABILITIES), "DEX")
        return f"{_ABILITIES[ability]} Check", sheet.modifiers[ability.lower()]

    def would_leave_no_trace(self, seat):
        """No log could show a round in which nobody does anything."""
        trial = copy(self.match)
        trial.play(seat, "pass")
        return self.fight.moves[-1].endswith(": pass") or seat in trial.duties

    def answer(self):
        question = self.match.prompt.questions[0]
        seat, random = question.fighter.name, self.random
        offers = [each for each in question.offers() if each.open and each.verb not in ("move", "drop")]
        weights = [6 if each.verb in ("attack", "shoot", "cast", "defend") else 1 for each in offers]
        [offer] = random.choices(offers, weights)
        values = random_values(offer, random)
        for argument in (each for each in offer.arguments if each.name == "target"):
            values["target"] = tuple(each.label for each in argument.open if each.label in values["target"])
        if offer.verb in ("approach", "retreat"):
            values["feet"] = (str(min(5, question.fighter.feet_left)),)
        if offer.verb == "approach" and question.fighter.distance(self.match.fight.named(values["target"][0])) < 10:
            offer, values = offers[-1], {}
        said = {key: " and ".join(each) for key, each in values.items()}
        emote = (
            random.choice(_EMOTES.get(offer.verb, [""])).format(**said)
            if question.topic == "turn" or offer.verb != "pass"
            else ""
        )
        if offer.verb == "pass" and question.topic == "turn" and self.would_leave_no_trace(seat):
            emote = "waits"
        keywords = [said[key] for key in ("special", "smite", "subdual") if key in said]
        emote += "".join(f" ({_SPECIALS.get(each, each)})" for each in keywords)
        if emote:
            self.say(seat, f"*{emote}*")
        return f"{seat}: {offer.write(values)} | *{emote}*" if emote else f"{seat}: {written(offer, values)}"


def begun(setup):
    (match := Match(setup, Dice())).begin()
    return match


def logged_fight(seed, most_moves=60):
    return _Writer(seed).write(most_moves)


class Referee:
    """Confirms proposals on a match of its own, with no database."""

    def __init__(self, setup, log):
        self.match, self.entries, self.log = begun(setup), [], log

    @property
    def moves_made(self):
        return sum(not each.text.startswith("emote |") for each in self.entries)

    def proposal(self):
        return proposals.read(self.log, self.match, self.entries)

    def say(self, line):
        step = self.match.say(line)
        self.entries.append(LogEntry.of(len(self.entries) + 1, 0, step, line.partition(": ")[2]))

    def confirm(self, proposal, moves=None):
        """The proposal's own moves, or others in their place."""
        self.log = "\n".join([bookmark(len(self.entries) + proposal.settles), *proposal.rest])
        for line in moves or proposal.moves:
            self.say(line)

    def confirm_all(self):
        """Gives the moves that were not rolls, and the proposal at which it stopped."""
        made = []
        while (proposal := self.proposal()).settles:
            self.confirm(proposal)
            made += [each for each in proposal.moves if not pasted_roll(each.partition(": ")[2])]
        return made, proposal
