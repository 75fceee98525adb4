"""Every page."""

from dicefight.web.pages import (
    account,
    admin,
    characters,
    doors,
    entrant,
    fight,
    house_rules,
    lobby,
    organiser,
    records,
    rules,
    start,
    tournaments,
)

ROUTERS = [
    each.router
    for each in (
        start,
        lobby,
        fight,
        records,
        rules,
        doors,
        account,
        characters,
        house_rules,
        admin,
        tournaments,
        organiser,
        entrant,
    )
]
