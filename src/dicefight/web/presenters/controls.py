"""Offers as buttons and inputs. A control posts the words of its move, so the server reads it like a typed one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from math import prod

from dicefight.core.engine.replay import RULING, YIELD
from dicefight.core.moves import menu
from dicefight.core.moves.offers import Argument, Choice, Number, Offer, Option, Rest, Section, Values, Word

_MOST_BUTTONS_FROM_AN_OFFER = 4
_MOST_UNFOLDED_OF_A_VERB = 2


@dataclass
class Input:
    kind: str  # hidden, select, checks, number or text
    label: str = ""
    value: str = ""
    options: Sequence[tuple[str, str]] = ()  # words, label
    bounds: tuple[int, int] = (0, 0)


@dataclass
class Control:
    id: str
    label: str
    inputs: list[Input]
    hint: str = ""
    barred: str = ""
    confirm: bool = False

    @property
    def simple(self) -> bool:
        return all(each.kind == "hidden" for each in self.inputs)


@dataclass
class Group:
    """Controls that are shown together, and folded away if there is a label."""

    label: str = ""
    controls: list[Control] = field(default_factory=list)


@dataclass
class SeatPanel:
    """One seat's controls."""

    seat: str
    key: int
    duty: str
    answers: list[Group]  # to what the fight is asking
    others: list[Group]


def seat_panel(seat: str, number: int, key: int, duty: str, sections: Sequence[Section]) -> SeatPanel:
    ids = (f"{number}.{serial}" for serial in count())
    made = SeatPanel(seat, key, duty, [], [])
    leaving, rulings = Group("Take back, draw or yield"), Group("Rulings")
    for section in sections:
        if section.topic in (menu.REQUEST, YIELD):
            leaving.controls += [control for offer in section.open for control in _controls(offer, ids)]
        elif section.topic == RULING:
            rulings.controls += [_form(offer, next(ids)) for offer in section.open]
        elif section.topic != menu.EMOTE:
            (made.answers if section.must or section.topic != "aside" else made.others).extend(_groups(section, ids))
    if [each.label for each in leaving.controls] == ["Take back"]:
        leaving.label = "Take back"
    made.others += [group for group in (leaving, rulings) if group.controls]
    return made


def _groups(section: Section, ids: Iterator[str]) -> list[Group]:
    """Groups the controls by verb.

    A verb with many variants, such as one for each spell, is folded, with its barred variants greyed.
    """
    variants: dict[str, list[Offer]] = {}
    for offer in section.offers:
        if offer.title != offer.verb and not offer.quiet:
            variants.setdefault(offer.verb, []).append(offer)
    folded = {
        verb: offers
        for verb, offers in variants.items()
        if len(offers) > _MOST_UNFOLDED_OF_A_VERB or any(offer.barred for offer in offers)
    }
    plain = [offer for offer in section.open if offer.title == offer.verb or offer.verb not in folded]
    groups = [Group("", [control for offer in plain for control in _controls(offer, ids)])]
    for verb, offers in folded.items():
        lead = next(each.lead for each in offers[0].arguments if isinstance(each, Choice) and each.fixed)
        label = f"{_label(verb)} {lead}"
        groups.append(Group(f"{label.strip()}…", [control for offer in offers for control in _controls(offer, ids, 1)]))
    return [group for group in (*groups[1:], groups[0]) if group.controls]  # a fold is one line, and is easily missed


def _label(words: str) -> str:
    verb, _, rest = words.partition(" ")
    return f"{verb.replace('-', ' ').capitalize()} {rest}".strip()


def _hint(offer: Offer) -> str:
    return " · ".join(filter(None, [offer.hint, "needs an emote" if offer.emote_words else ""]))


def _controls(offer: Offer, ids: Iterator[str], most: int = _MOST_BUTTONS_FROM_AN_OFFER) -> list[Control]:
    """Makes a button for each way to make the move if there are few, and otherwise a small form."""
    if offer.barred:
        return [Control(next(ids), _label(offer.title), [], offer.hint, offer.barred)]
    choices = [each for each in offer.arguments if isinstance(each, Choice) and (each.most == 1 or len(each.open) == 1)]
    ways: list[list[Option | None]] = [[*([None] if each.least == 0 else []), *each.open] for each in choices]
    if len(choices) < len(offer.arguments) or prod(map(len, ways)) > most:
        return [_form(offer, next(ids))]
    buttons = []
    for way in product(*ways):
        picked = [(choice, option) for choice, option in zip(choices, way, strict=True) if option]
        values: Values = {choice.name: (option.label,) for choice, option in picked}
        telling = {choice.name: values[choice.name] for choice, option in picked if option.label != choice.default}
        label, words = _label(offer.write(telling, exact=False)), Input("hidden", value=offer.write(values))
        hint = " · ".join(filter(None, [_hint(offer), *(option.hint for _, option in picked)]))
        buttons.append(Control(next(ids), label, [words], hint, confirm=offer.verb == YIELD))
    return buttons


def _form(offer: Offer, control_id: str) -> Control:
    inputs = [Input("hidden", value=offer.verb), *filter(None, map(_input, offer.arguments))]
    return Control(control_id, _label(offer.title), inputs, _hint(offer))


def _input(argument: Argument) -> Input | None:
    match argument:
        case Number(most=1):
            return Input("number", argument.name, bounds=(argument.low, argument.high))
        case Number():
            return Input("text", f"{argument.name}s, with spaces between")
        case Word():
            return Input("text", argument.name, options=[(each, each) for each in argument.suggestions])
        case Rest():
            return Input("text", f"{argument.name}, like {argument.example}")
    options = [
        (_words(argument, option), " · ".join(filter(None, [option.label, option.hint]))) for option in argument.open
    ]
    if not options:
        return None
    if len(options) == 1 and argument.least == 1 and (argument.fixed or argument.default):
        return Input("hidden", value=options[0][0])
    if argument.most > 1 or (len(options) == 1 and argument.least == 0):
        return Input("checks", argument.name, options=options)
    default = next((_words(argument, option) for option in argument.open if option.label == argument.default), "")
    return Input("select", argument.name, default, [("", "none"), *options] if argument.least == 0 else options)


def _words(choice: Choice, option: Option) -> str:
    return f'"{option.label}"' if choice.fighters else f"{choice.lead} {option.label}".strip()
