"""The lists of fights that people see."""

from dicefight.service.community import Community
from dicefight.store import listings
from dicefight.store.accounts import Account
from dicefight.store.characters import Character
from dicefight.store.listings import Listing

PAGE = 50
_WEEK = 7 * 86_400
# Each list of one's own, by the standings that put a fight on it.
OWN_LISTS = {
    "to-move": ("to-move",),
    "challenges": ("challenged", "accepted"),
    "waiting": ("waiting",),
    "past": ("won", "lost", "drawn", "refereed", "practice", "left"),
}
PUBLIC_LISTS = ("live", "finished")


def public(community: Community, status: str, before: float | None = None) -> list[Listing]:
    with community.database.reading() as connection:
        return listings.public(connection, status, before, PAGE)


def own(community: Community, account: Account, which: str, before: float | None = None) -> list[Listing]:
    with community.database.reading() as connection:
        found = listings.of_account(connection, account.id, OWN_LISTS[which], before, PAGE)
    return list({each.id: each for each in found}.values())  # one person can both win and lose a fight


def lately_declined(community: Community, account: Account) -> list[Listing]:
    """The account's challenges that were turned down in the last week."""
    with community.database.reading() as connection:
        found = listings.of_account(connection, account.id, ["declined"], None, PAGE)
    return [each for each in found if each.updated_at > community.clock() - _WEEK]


def record(
    community: Community, character: Character, reader: Account | None, before: float | None = None
) -> tuple[dict[str, int], list[Listing]]:
    """Gives a character's tally and fights.

    Every fight is counted. Only the character's owner is shown those that are not public.
    """
    only_public = not reader or reader.id != character.account_id
    with community.database.reading() as connection:
        fought = listings.of_character(connection, character.id, only_public, before, PAGE)
        return listings.tally(connection, character.id), fought
