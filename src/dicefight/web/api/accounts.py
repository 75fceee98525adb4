"""Accounts and their API tokens."""

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from dicefight.service.accounts import accounts, credentials
from dicefight.service.accounts.admin import account_revision
from dicefight.store.accounts import Account, Role
from dicefight.web.api.schemas import Body
from dicefight.web.api.seated import bearer
from dicefight.web.site import SignedIn, Visiting

router = APIRouter(tags=["accounts"], dependencies=[Depends(bearer)])


class PasswordIn(Body):
    name: str
    password: str
    label: str = Field("", description="What the token is for, so that you know which to revoke.")


class AccountOut(BaseModel):
    name: str
    role: Role
    banned: bool
    revision: str

    @classmethod
    def of(cls, account: Account) -> "AccountOut":
        return cls(name=account.name, role=account.role, banned=account.banned, revision=account_revision(account))


class NewTokenOut(BaseModel):
    account: AccountOut
    token: str = Field(description="It is shown only this once.")


class TokenOut(BaseModel):
    id: str
    label: str
    created_at: float


@router.post("/accounts", status_code=201)
def sign_up(visit: Visiting, body: PasswordIn) -> NewTokenOut:
    account = accounts.sign_up(visit.community, body.name, body.password, visit.address)
    token = credentials.issue(visit.community, "api", account.id, body.label)
    return NewTokenOut(account=AccountOut.of(account), token=token)


@router.get("/me")
def read_own_account(account: SignedIn) -> AccountOut:
    return AccountOut.of(account)


@router.post("/tokens", status_code=201)
def make_token(visit: Visiting, body: PasswordIn) -> NewTokenOut:
    account = accounts.authenticate(visit.community, body.name, body.password, visit.address)
    token = credentials.issue(visit.community, "api", account.id, body.label)
    return NewTokenOut(account=AccountOut.of(account), token=token)


@router.get("/tokens")
def list_tokens(visit: Visiting, account: SignedIn) -> list[TokenOut]:
    own = credentials.api_tokens(visit.community, account)
    return [TokenOut(id=each.id, label=each.label, created_at=each.created_at) for each in own]


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(visit: Visiting, account: SignedIn, token_id: str) -> None:
    credentials.revoke(visit.community, account, token_id)
