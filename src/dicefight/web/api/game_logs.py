"""Refereeing from a game's chat log."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from dicefight.service.play import game_logs
from dicefight.web.api.schemas import Body
from dicefight.web.api.seated import Seated
from dicefight.web.site import Visiting

router = APIRouter(prefix="/fights/{fight_id}", tags=["game logs"])


class LogIn(Body):
    log: str


@router.post("/log")
def propose_exchange(visit: Visiting, ticket: Seated, body: LogIn) -> game_logs.Proposed:
    """For the referee, with table dice. It changes nothing."""
    return game_logs.next_exchange(visit.fights, ticket, body.log)


class ExchangeIn(Body):
    moves: list[str]
    position: int = Field(description="The proposal's.")


class ResultOut(BaseModel):
    result: str


@router.post("/exchanges")
def confirm_exchange(visit: Visiting, ticket: Seated, body: ExchangeIn) -> ResultOut:
    """The proposed moves, or others in their place. All are made, or none."""
    return ResultOut(result=game_logs.confirm(visit.fights, ticket, body.moves, body.position))
