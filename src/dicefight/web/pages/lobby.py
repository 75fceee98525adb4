"""Lists of fights, a page at a time."""

from typing import Literal

from fastapi import Response

from dicefight.service.fights import lobby
from dicefight.web.http.once import page_router
from dicefight.web.site import SignedIn, Visiting

router = page_router("/fights")


@router.get("")
def public_fights(
    visit: Visiting, status: Literal["live", "finished"] = "live", before: float | None = None
) -> Response:
    found = lobby.public(visit.community, status, before)
    return visit.page(
        "fight/fights.html", title=f"{status.capitalize()} fights", found=found, path=f"/fights?status={status}&"
    )


@router.get("/mine")
def past_fights(visit: Visiting, account: SignedIn, before: float | None = None) -> Response:
    found = lobby.own(visit.community, account, "past", before)
    return visit.page("fight/fights.html", title="Your past fights", found=found, path="/fights/mine?")
