"""Accounts and their characters, made through the service."""

from dicefight.rulebooks import rulebook
from dicefight.service.accounts import accounts, characters
from dicefight.store.accounts import ACCOUNTS

PASSWORD = "correct horse"


def person(community, name, role="player"):
    account = accounts.sign_up(community, name, PASSWORD, f"address of {name}")
    with community.database.writing() as connection:
        ACCOUNTS.change(connection, {"role": role}, id=account.id)
    return accounts.named(community, name)


def character(community, account, name, **sheets):
    made = characters.create(community, account, name)
    for rules, sheet in sheets.items():
        made = characters.save_sheet(community, account, made.id, rulebook(rules), sheet)
    return made
