"""Every page."""

from dicefight.web.pages import (
    account,
    admin,
    characters,
    doors,
    entrant,
    fight,
    game_log,
    house_rules,
    imports,
    lobby,
    odds,
    organiser,
    records,
    rules,
    start,
    tournaments,
)

ROUTERS = [
    each.router
    for each in (
        account,
        admin,
        characters,
        doors,
        entrant,
        fight,
        game_log,
        house_rules,
        imports,
        lobby,
        odds,
        organiser,
        records,
        rules,
        start,
        tournaments,
    )
]
