"""Every page."""

from dicefight.web.pages import account, admin, characters, doors, fight, house_rules, lobby, records, rules, start

ROUTERS = [
    each.router for each in (start, lobby, fight, records, rules, doors, account, characters, house_rules, admin)
]
