"""What an admin can do."""

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, Field

from dicefight.service.accounts import admin
from dicefight.store.accounts import Role
from dicefight.web.api.accounts import AccountOut
from dicefight.web.api.revisions import Revision
from dicefight.web.api.schemas import Body
from dicefight.web.api.seated import bearer
from dicefight.web.site import SignedIn, Visiting

router = APIRouter(prefix="/admin", tags=["admin"], dependencies=[Depends(bearer)])


class NamedIn(Body):
    name: str


class AccountIn(NamedIn):
    role: Role | None = None
    banned: bool | None = None


class ResetOut(BaseModel):
    url: str


class EmoteIn(Body):
    fight: str
    entry: int = Field(ge=1, lt=2**31)


@router.get("/settings")
def read_settings(visit: Visiting, account: SignedIn, response: Response) -> admin.Settings:
    """Their revision is in the header `Revision`."""
    settings = admin.read_settings(visit.community, account)
    response.headers["Revision"] = settings.revision
    return settings


@router.put("/settings")
def write_settings(
    visit: Visiting, account: SignedIn, body: admin.Settings, revision: Revision = None
) -> admin.Settings:
    admin.write_settings(visit.community, account, body, revision)
    return admin.read_settings(visit.community, account)


@router.get("/accounts")
def find_accounts(visit: Visiting, account: SignedIn, search: str = "") -> list[AccountOut]:
    return [AccountOut.of(each) for each in admin.find_accounts(visit.community, account, search)]


@router.post("/accounts", status_code=201)
def add_account(visit: Visiting, account: SignedIn, body: NamedIn) -> ResetOut:
    """Works while sign-up is closed. The link sets the new account's password."""
    return ResetOut(url=visit.link(f"/reset/{admin.add_account(visit.community, account, body.name)[1]}"))


@router.patch("/accounts")
def change_account(visit: Visiting, account: SignedIn, body: AccountIn, revision: Revision = None) -> AccountOut:
    return AccountOut.of(admin.change_account(visit.community, account, body.name, body.role, body.banned, revision))


@router.post("/reset-links", status_code=201)
def make_reset_link(visit: Visiting, account: SignedIn, body: NamedIn) -> ResetOut:
    return ResetOut(url=visit.link(f"/reset/{admin.reset_token(visit.community, account, body.name)}"))


@router.post("/hidden-emotes", status_code=204)
def hide_emote(visit: Visiting, account: SignedIn, body: EmoteIn) -> None:
    admin.hide_emote(visit.fights, account, body.fight, body.entry)
