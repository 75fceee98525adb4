"""A seat's offers in words: the hint after a refusal, help, and completion."""

from collections.abc import Iterator, Sequence

from dicefight.core.engine.replay import RULING
from dicefight.core.moves.offers import Argument, Choice, Offer, Section, Word
from dicefight.core.text.names import REFEREE


def hint(seat: str, menu: Sequence[Section]) -> str:
    """Says what a seat may do: `Ana may say: attack [augmented], yield, emote.` Several offers of one verb are shown as
    the verb alone.
    """
    by_verb: dict[str, list[Offer]] = {}
    for section in menu:
        if section.topic != RULING or seat == REFEREE:
            for offer in section.open:
                by_verb.setdefault(offer.verb, []).append(offer)
    usages = [[o.usage for o in offers] if len(offers) < 3 else [f"{verb} …"] for verb, offers in by_verb.items()]
    return f"{seat} may say: {', '.join(usage for each in usages for usage in each)}."


def explained(menu: Sequence[Section]) -> Iterator[tuple[str, str]]:
    """Yields each move's usage, with what it does or why it cannot be made now."""
    for section in menu:
        for offer in section.offers:
            if not offer.quiet:
                yield offer.usage, f"not now: {offer.barred}" if offer.barred else offer.hint


def suggestions(menu: Sequence[Section], typed: str) -> list[tuple[str, str]]:
    """Ways to carry on what has been typed, each as the whole text so far, with a hint."""
    found: dict[str, str] = {}
    for offer in (offer for section in menu for offer in section.open):
        if offer.verb.startswith(typed.casefold()):
            found.setdefault(offer.verb, "" if offer.title != offer.verb else offer.hint)
        if not typed.casefold().startswith(offer.verb):
            continue
        gaps = [len(offer.verb), *(at for at in range(len(offer.verb) + 1, len(typed)) if typed[at] == " ")]
        for argument in offer.arguments:
            for words, note in _words(argument, offer):
                for gap in gaps:
                    said, begun = typed[:gap], typed[gap:].lstrip()
                    if words.casefold().startswith(begun.casefold()) and words.casefold() not in said.casefold():
                        found.setdefault(f"{said} {words}", note)
                        break
    return list(found.items())


def _words(argument: Argument, offer: Offer) -> list[tuple[str, str]]:
    if isinstance(argument, Choice):
        return [(f"{argument.lead} {each.label}".strip(), each.hint or offer.hint) for each in argument.open]
    return [(word, argument.name) for word in argument.suggestions] if isinstance(argument, Word) else []
