"""Every part of the API."""

from dicefight.web.api import accounts, admin, characters, entries, fights, house_rules, records, rulebooks, tournaments

ROUTERS = [
    each.router for each in (fights, records, rulebooks, accounts, characters, house_rules, admin, tournaments, entries)
]
