"""Every part of the API."""

from dicefight.web.api import (
    accounts,
    admin,
    characters,
    entries,
    fights,
    game_logs,
    house_rules,
    imports,
    odds,
    records,
    rulebooks,
    tournaments,
)

ROUTERS = [
    each.router
    for each in (
        accounts,
        admin,
        characters,
        entries,
        fights,
        game_logs,
        house_rules,
        imports,
        odds,
        records,
        rulebooks,
        tournaments,
    )
]
