"""S16, S27: the terms that hold only if every player says yes."""

from collections.abc import Sequence
from typing import Any

from dicefight.core.rules.rulebook import Consent
from dicefight.rulebooks.shinobi.sheet import ShinobiOptions, ShinobiSheet


def _has_ally_counters(sheets: Sequence[ShinobiSheet], options: ShinobiOptions) -> bool:
    return all(sheet.ally_counters for sheet in sheets if not sheet.summon_of)


def _without_ally_counters(sheets: list[dict[str, Any]], options: dict[str, Any]) -> None:
    for sheet in sheets:
        sheet["ally_counters"] = False


def _is_full_spar(sheets: Sequence[ShinobiSheet], options: ShinobiOptions) -> bool:
    return options.spar == "full"


def _safe_spar_instead(sheets: list[dict[str, Any]], options: dict[str, Any]) -> None:
    options["spar"] = "safe"


CONSENTS = (
    Consent("ally_counters", "Teammates may counter for each other (S16)", _has_ally_counters, _without_ally_counters),
    Consent("full_spar", "A full spar, whose wounds last 48 hours (S27)", _is_full_spar, _safe_spar_instead),
)
