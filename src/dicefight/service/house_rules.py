"""Named sets of options, spells and jutsu."""

from collections.abc import Mapping
from typing import Any

from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.rules.sheets import filled
from dicefight.core.text.words import compared, did_you_mean, quoted
from dicefight.service import tokens
from dicefight.service.accounts.accounts import checked_name, require_organiser
from dicefight.service.community import Community
from dicefight.service.errors import ConflictError, ForbiddenError, NotFoundError
from dicefight.service.revisions import check_revision, revision_of, saving_again
from dicefight.store.accounts import Account
from dicefight.store.characters import HOUSE_RULES, HouseRules


def saved(community: Community, book: Rulebook[Any] | None = None) -> list[HouseRules]:
    with community.database.reading() as connection:
        fitting = [HOUSE_RULES.c.rules == book.key] if book else []
        return HOUSE_RULES.all(connection, *fitting, order=HOUSE_RULES.c.folded)


def named(community: Community, book: Rulebook[Any], name: str) -> HouseRules:
    with community.database.reading() as connection:
        if found := HOUSE_RULES.get(
            connection, lock=community.database.in_transaction, rules=book.key, folded=compared(name)
        ):
            return found
    advice = did_you_mean(name, [each.name for each in saved(community, book)])
    raise NotFoundError(f"No house rules for {book.title} are called {quoted(name)}.{advice}")


def may_change(account: Account | None, rules: HouseRules) -> bool:
    return bool(account and (account.administers or (account.organises and account.id == rules.account_id)))


def _check_may_change(account: Account, rules: HouseRules) -> None:
    if not may_change(account, rules):
        raise ForbiddenError(f"{quoted(rules.name)} is another organiser's set. Save yours under another name.")


def revision(rules: HouseRules) -> str:
    return revision_of(rules.id, rules.options)


def _checked(account: Account, book: Rulebook[Any], name: str, options: Mapping[str, Any]) -> HouseRules:
    require_organiser(account)
    values = filled(book.options, options, "options").changed()
    return HouseRules(tokens.new_id(), *checked_name(name), book.key, values, account.id)


def create(
    community: Community, account: Account, book: Rulebook[Any], name: str, options: Mapping[str, Any]
) -> HouseRules:
    """Adds a set. It never replaces one."""
    new = _checked(account, book, name, options)
    with community.database.writing() as connection:
        if not HOUSE_RULES.add(connection, new):
            raise ConflictError(f"There is a set called {quoted(new.name)} already. Give this one another name.")
    return new


def save(
    community: Community,
    account: Account,
    book: Rulebook[Any],
    name: str,
    options: Mapping[str, Any],
    seen: str | None = None,
) -> HouseRules:
    """Adds the set, or replaces the one of that name. Fights that have been set up keep their own copy."""
    new = _checked(account, book, name, options)
    with community.database.writing() as connection:
        if HOUSE_RULES.add(connection, new):
            check_revision(seen or None, "", "This set", "It has been deleted. Saving it again brings it back.")
        else:
            _check_may_change(account, old := named(community, book, name))
            check_revision(seen, revision(old), "This set", saving_again(old.options, new.options))
            HOUSE_RULES.change(connection, {"name": new.name, "options": new.options}, id=old.id)
        return named(community, book, name)


def delete(community: Community, account: Account, book: Rulebook[Any], name: str, seen: str | None = None) -> None:
    require_organiser(account)
    with community.database.writing() as connection:
        _check_may_change(account, old := named(community, book, name))
        check_revision(seen, revision(old), "This set")
        HOUSE_RULES.remove(connection, id=old.id)
