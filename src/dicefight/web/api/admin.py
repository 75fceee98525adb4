"""What an admin can do."""

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from dicefight.service.accounts import admin
from dicefight.store.accounts import Role
from dicefight.web.api.accounts import AccountOut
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
def read_settings(visit: Visiting, account: SignedIn) -> admin.Settings:
    return admin.read_settings(visit.community, account)


@router.put("/settings")
def write_settings(visit: Visiting, account: SignedIn, body: admin.Settings) -> admin.Settings:
    admin.write_settings(visit.community, account, body)
    return admin.read_settings(visit.community, account)


@router.get("/accounts")
def find_accounts(visit: Visiting, account: SignedIn, search: str = "") -> list[AccountOut]:
    return [AccountOut.of(each) for each in admin.find_accounts(visit.community, account, search)]


@router.patch("/accounts")
def change_account(visit: Visiting, account: SignedIn, body: AccountIn) -> AccountOut:
    return AccountOut.of(admin.change_account(visit.community, account, body.name, body.role, body.banned))


@router.post("/reset-links", status_code=201)
def make_reset_link(visit: Visiting, account: SignedIn, body: NamedIn) -> ResetOut:
    return ResetOut(url=visit.link(f"/reset/{admin.reset_token(visit.community, account, body.name)}"))


@router.post("/hidden-emotes", status_code=204)
def hide_emote(visit: Visiting, account: SignedIn, body: EmoteIn) -> None:
    admin.hide_emote(visit.fights, account, body.fight, body.entry)
