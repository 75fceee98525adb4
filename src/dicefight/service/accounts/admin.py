"""What an admin can do."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.core.engine import log
from dicefight.core.text.words import compared
from dicefight.service.accounts import accounts, credentials
from dicefight.service.accounts.accounts import require_admin
from dicefight.service.background import push
from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError, NotFoundError
from dicefight.service.fights.events import EmoteHidden
from dicefight.service.revisions import check_revision, revision_of
from dicefight.store import fights as stored
from dicefight.store import settings
from dicefight.store.accounts import ACCOUNTS, Account, Role
from dicefight.store.rows import storable

_MOST_LISTED = 100


@dataclass(frozen=True)
class Settings:
    sign_up_open: bool
    push_services: Sequence[str]

    @property
    def revision(self) -> str:
        return revision_of(self.sign_up_open, list(self.push_services))


def read_settings(community: Community, admin: Account) -> Settings:
    require_admin(admin)
    return Settings(accounts.sign_up_is_open(community), push.services(community))


def write_settings(community: Community, admin: Account, new: Settings, revision: str | None = None) -> None:
    require_admin(admin)
    with community.database.writing() as connection:
        settings.hold(connection, accounts.SIGN_UP_CLOSED, False)
        check_revision(revision, read_settings(community, admin).revision, "One of these settings")
        settings.write(connection, accounts.SIGN_UP_CLOSED, not new.sign_up_open)
        push.allow_services(community, new.push_services)


def find_accounts(community: Community, admin: Account, text: str = "") -> list[Account]:
    require_admin(admin)
    fitting = ACCOUNTS.c.folded.contains(compared(text) if storable(text) else "|", autoescape=True)
    with community.database.reading() as connection:
        return ACCOUNTS.all(connection, fitting, order=ACCOUNTS.c.created_at.desc(), limit=_MOST_LISTED)


def add_account(community: Community, admin: Account, name: str, role: Role = "player") -> tuple[Account, str]:
    """Adds an account, even while sign-up is closed. Gives it with the token of the link that sets its password."""
    require_admin(admin)
    account = accounts.add_without_password(community, name, role)
    return account, credentials.issue(community, "reset", account.id)


def account_revision(account: Account) -> str:
    return revision_of(account.role, account.banned)


def change_account(
    community: Community,
    admin: Account,
    name: str,
    role: Role | None = None,
    banned: bool | None = None,
    revision: str | None = None,
) -> Account:
    require_admin(admin)
    with community.database.writing() as connection:
        ACCOUNTS.get(connection, lock=True, folded=compared(name))
        account = accounts.named(community, name)
        if account.id == admin.id:  # which also means that there is always an admin
            raise ConflictError("Only another admin can change your role, or ban you.")
        now = "banned" if account.banned else account.role
        check_revision(revision, account_revision(account), f"{account.name}'s account", f"It is now: {now}.")
        values = {"role": role or account.role, "banned": account.banned if banned is None else banned}
        ACCOUNTS.change(connection, values, id=account.id)
        if banned:
            accounts.shut_out(community, account.id)
    return accounts.named(community, name)


def reset_token(community: Community, admin: Account, name: str) -> str:
    require_admin(admin)
    return credentials.issue(community, "reset", accounts.named(community, name).id)


def hide_emote(fights: Fights, admin: Account, fight_id: str, number: int) -> None:
    """Hides an entry's emote, or its phrase. It stays in the database, and the fight's archive can still be checked.

    An emote is then shown nowhere. A phrase stays in the archive, since the dice cannot be checked without it.
    """
    require_admin(admin)
    with fights.changing(fight_id) as change:
        found = stored.log(change.connection, fight_id, number - 1, number)
        if not found or not found[0].writing:
            raise NotFoundError(f"Entry {number} of this fight has no emote, and no phrase.")
        if (digest := log.digest(found[0].writing)) not in change.stored_fight.record.hidden:
            change.stored_fight.record.hidden += (digest,)
            change.stored_fight.note(EmoteHidden(number))
