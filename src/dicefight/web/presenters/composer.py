"""One offer as inputs, and a button that reads the move back. The inputs post words, as if the move were typed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Literal

from dicefight.core.moves.offers import Argument, Choice, Number, Offer, Option, Rest, Values, Word

_MOST_BUTTONS = 2  # of an offer that is made with one tap
_MOST_CHIPS = 9  # past which a choice is a menu
_BONUSES = [f"{each:+}" for each in (*range(1, 7), 8, 10, *range(-1, -7, -1), -8, -10)]


@dataclass(frozen=True)
class Pick:
    words: str
    label: str
    hint: str = ""
    picked: bool = False


@dataclass
class Input:
    kind: Literal["hidden", "radio", "checkbox", "select", "number", "text"]
    name: str
    picks: Sequence[Pick] = ()  # for text, these are suggestions
    needed: bool = False
    fighters: bool = False
    help: str = ""
    before: str = ""  # words that go around its value when the move is read back
    after: str = ""
    number: Number | None = None


@dataclass
class Composer:
    offer: Offer
    inputs: list[Input] = field(default_factory=list)

    @property
    def verb(self) -> str:
        return label_of(self.offer.verb)

    @property
    def read_back(self) -> str:
        """The move as the inputs stand at first. The page's script keeps it up to date."""
        said = ([pick.label for pick in each.picks if pick.picked and pick.words] for each in self.inputs)
        parts = (f"{each.before} {', '.join(labels)}" for each, labels in zip(self.inputs, said, strict=True) if labels)
        return " ".join(" ".join([self.verb, *parts]).split())


def label_of(words: str) -> str:
    verb, _, rest = words.partition(" ")
    return f"{verb.replace('-', ' ').capitalize()} {rest}".strip()


def one_tap_ways(offer: Offer) -> list[tuple[str, str, str]] | None:
    """The label, hint and words of each way to make a move that leaves little to choose. None for any other move."""
    choices = [each for each in offer.arguments if isinstance(each, Choice) and (each.most == 1 or len(each.open) == 1)]
    ways: list[list[Option | None]] = [[*([None] if each.least == 0 else []), *each.open] for each in choices]
    among_fighters = any(each.fighters and len(each.open) > 1 for each in choices)
    if (
        offer.emote_words
        or among_fighters
        or len(choices) < len(offer.arguments)
        or prod(map(len, ways)) > _MOST_BUTTONS
    ):
        return None
    found = []
    for way in product(*ways):
        picked = [(choice, option) for choice, option in zip(choices, way, strict=True) if option]
        values: Values = {choice.name: (option.label,) for choice, option in picked}
        # The only possible target goes without saying. Anything else that the move uses is named.
        telling = {
            each.name: values[each.name]
            for each, option in picked
            if not (each.fighters and option.label == each.default)
        }
        hint = " · ".join(filter(None, [offer.hint, *(option.hint for _, option in picked)]))
        found.append((label_of(offer.write(telling, exact=False)), hint, offer.write(values)))
    return found


def composer_for(offer: Offer, fighter: str = "") -> Composer:
    """Makes the inputs for an offer. `fighter` is picked already, where they can be."""
    made, named_something = Composer(offer), False
    for argument in offer.arguments:
        if each := _input(argument, fighter):
            if each.fighters and named_something:
                each.before = "on"
            named_something |= each.kind == "hidden"
            made.inputs.append(each)
    return made


def _input(argument: Argument, fighter: str) -> Input | None:
    needed = argument.least > 0
    match argument:
        case Choice():
            return _choice(argument, fighter)
        case Number(signed=True):
            return Input("select", argument.name, [Pick("", "none"), *(Pick(each, each) for each in _BONUSES)])
        case Number(relative=True):
            return Input("text", argument.name, needed=needed, help="A number, or a change such as +5 or -5.")
        case Number(most=1):
            after = argument.unit or ("" if argument.name != "feet" else "ft")
            before = argument.name if not (needed or after) else "to" if argument.on_field else ""
            before = "for" if argument.unit == "rounds" else before
            return Input("number", argument.name, needed=needed, before=before, after=after, number=argument)
        case Number():
            return Input("text", f"{argument.name}s", needed=needed, help="With spaces between.")
        case Word():
            return Input("text", argument.name, [Pick(each, each) for each in argument.suggestions], needed)
        case Rest():
            return Input("text", argument.name, needed=needed, help=f"Like {argument.example}")


def _choice(choice: Choice, fighter: str) -> Input | None:
    if not (options := choice.open):
        return None
    only = options[0].label if len(options) == 1 and choice.least else ""
    picked = fighter if choice.fighters and any(each.label == fighter for each in options) else only or choice.default
    picks = [
        Pick(
            f'"{o.label}"' if choice.fighters else f"{choice.lead} {o.label}".strip(),
            o.label,
            o.hint,
            o.label == picked,
        )
        for o in options
    ]
    picks.sort(key=lambda each: each.label != fighter)
    made = Input("radio", choice.name, picks, choice.least > 0, choice.fighters, before=choice.lead)
    if only and not choice.fighters:
        made.kind = "hidden"
    elif choice.most > 1 or (len(options) == 1 and not choice.least):
        made.kind = "checkbox"
    else:
        made.kind = "select" if len(options) > _MOST_CHIPS and not choice.fighters else "radio"
        if not choice.least or (made.kind == "select" and not picked):
            made.picks = [Pick("", "choose…" if choice.least else choice.unpicked, picked=not picked), *picks]
    return made
