"""For a load balancer, or a monitor."""

from fastapi import APIRouter

from dicefight.store import fights
from dicefight.web.site import Visiting

router = APIRouter(tags=["health"])


@router.get("/health", responses={503: {"description": "The database cannot be used."}})
def health(visit: Visiting) -> dict[str, str]:
    with visit.community.database.reading() as connection:
        fights.revision(connection, "")
    return {"status": "ok"}
