"""Sheets and house rules while they are being filled in, right or wrong."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.latecomers import copies
from dicefight.core.rulebook import Rulebook
from dicefight.core.setup import Setup, read_sheet
from dicefight.web.forms import Field, Posted, fields_of, schema_of, values_of


@dataclass
class Row:
    """One fighter on the form."""

    rulebook: Rulebook[Any]
    sheet: dict[str, Any] = field(default_factory=dict)
    copies: int = 1
    refereed: bool = False
    unfolded: bool = False
    character: str = ""  # the id of a stored one, whose sheet it is
    computer: bool = False
    left_out: Collection[str] = ()  # keys that this form does not ask for

    @classmethod
    def posted(cls, rulebook: Rulebook[Any], posted: Posted, prefix: str) -> "Row":
        sheet = values_of(schema_of(rulebook.sheet), posted, prefix)
        where, _, model = posted["model"].partition(" ")
        if where == prefix and model in rulebook.ready_made:
            ready = rulebook.ready_made[model]
            own_name = sheet.get("name") not in {each["name"] for each in rulebook.ready_made.values()}
            sheet = {**ready, **{key: sheet[key] for key in ("team", *["name"] * own_name) if key in sheet}}
        count = min(max(posted.number(f"{prefix}-copies") or 1, 1), rulebook.fighters[-1])
        edited = (posted["add"] or posted["remove"]).startswith(f"{prefix}.")
        return cls(
            rulebook,
            sheet,
            count,
            posted[f"{prefix}-refereed"] == "on",
            edited,
            posted[f"{prefix}-character"],
            posted[f"{prefix}-computer"] == "on",
        )

    @property
    def sheets(self) -> list[dict[str, Any]]:
        if self.character:
            return [{"character": self.character, "team": self.sheet.get("team")}]
        stand_in = {**next(iter(self.rulebook.ready_made.values()), {}), "name": "Computer"} if self.computer else {}
        return copies(self.sheet if self.sheet.get("name") else stand_in | self.sheet, self.copies)

    def fields(self, prefix: str) -> list[Field]:
        fields = fields_of(schema_of(self.rulebook.sheet), self.sheet, prefix)
        return [each for each in fields if each.key not in self.left_out]

    @property
    def notes(self) -> list[str]:
        try:
            sheet = read_sheet(self.rulebook, {**self.sheet, "name": "This fighter"}, 1)
        except SetupError as error:
            wrong = [problem.partition("”")[2].lstrip(",: ") for problem in error.problems]
            return [problem for problem in wrong if not problem.endswith("this is required.")]
        return [*(f"{label} {value}" for label, value in sheet.derived().items()), *sheet.warnings()]


@dataclass
class Draft:
    rulebook: Rulebook[Any]
    rows: list[Row]
    options: dict[str, Any] = field(default_factory=dict)
    unfolded: bool = False

    @classmethod
    def blank(cls, rulebook: Rulebook[Any]) -> "Draft":
        return cls(rulebook, [Row(rulebook), Row(rulebook)])

    @classmethod
    def of(cls, setup: Setup) -> "Draft":
        rows = [Row(setup.rulebook, sheet.written()) for sheet in setup.sheets]
        return cls(setup.rulebook, rows, setup.options.written(), unfolded=True)

    @classmethod
    def posted(cls, rulebook: Rulebook[Any], posted: Posted) -> "Draft":
        prefixes = [prefix for prefix in posted.rows("fighters") if prefix != posted["remove"]]
        prefixes = prefixes[: rulebook.fighters[-1]]
        if posted["shown"] not in ("", rulebook.key):  # another rulebook was picked, and only names carry over
            rows = [
                Row(
                    rulebook,
                    {"name": posted[f"{each}.name"]},
                    character=posted[f"{each}-character"],
                    computer=posted[f"{each}-computer"] == "on",
                )
                for each in prefixes
            ]
            return cls(rulebook, rows + [Row(rulebook) for _ in range(len(rows), rulebook.fighters[0])])
        rows = [Row.posted(rulebook, posted, prefix) for prefix in prefixes]
        rows += [Row(rulebook)] * (posted["add"] == "fighters")
        edited = (posted["add"] or posted["remove"]).startswith("options.")
        return cls(rulebook, rows, values_of(schema_of(rulebook.options), posted, "options"), edited)

    @staticmethod
    def still_editing(rulebook: Rulebook[Any], posted: Posted) -> bool:
        buttons = ("add", "remove", "model", "redraw")
        return any(posted[button] for button in buttons) or posted["shown"] not in ("", rulebook.key)

    @property
    def option_fields(self) -> list[Field]:
        fields = fields_of(schema_of(self.rulebook.options), self.options, "options")
        return [each for each in fields if each.key not in self.rulebook.idle_options]

    @property
    def sheets(self) -> list[dict[str, Any]]:
        return [sheet for row in self.rows for sheet in row.sheets]

    def run_by_referee(self) -> tuple[str, ...]:
        return tuple(sheet.get("name", "") for row in self.rows if row.refereed for sheet in row.sheets)

    def run_by_computer(self) -> tuple[str, ...]:
        return tuple(
            sheet.get("name", "") for row in self.rows if row.computer and not row.character for sheet in row.sheets
        )
