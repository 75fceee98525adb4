"""What each rulebook takes."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from dicefight.rulebooks import all_rulebooks
from dicefight.service.play import standing_orders

router = APIRouter(tags=["rulebooks"])


class RulebookOut(BaseModel):
    key: str
    title: str
    blurb: str
    least_fighters: int
    most_fighters: int
    sheet: dict[str, Any] = Field(description="A JSON schema.")
    options: dict[str, Any] = Field(description="A JSON schema.")
    ready_made: Mapping[str, Mapping[str, Any]]
    standing_orders: Mapping[str, Mapping[str, str]] = Field(description="Topic: answer: what it means.")


@router.get("/rulebooks")
def list_rulebooks() -> list[RulebookOut]:
    return [
        RulebookOut(
            key=book.key,
            title=book.title,
            blurb=book.blurb,
            least_fighters=book.fighters[0],
            most_fighters=book.fighters[-1],
            sheet=book.sheet.model_json_schema(),
            options=book.options.model_json_schema(),
            ready_made=book.ready_made,
            standing_orders=standing_orders.on_offer(book),
        )
        for book in all_rulebooks()
    ]
