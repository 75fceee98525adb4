"""Sheets and house rules while they are being filled in, right or wrong."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.moves.latecomers import copies
from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.rules.setup import Setup, read_sheet
from dicefight.core.rules.sheets import as_text, filled
from dicefight.core.text.words import fold
from dicefight.files.grids.reading import Reading, Upload
from dicefight.service import house_rules, imports
from dicefight.service.community import Community
from dicefight.web.presenters.forms import Field, fields_of, schema_of, values_of
from dicefight.web.presenters.labels import labelled
from dicefight.web.presenters.posted import Posted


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
    remarks: Sequence[str] = ()  # on how it was read from a file

    @classmethod
    def imported(cls, rulebook: Rulebook[Any], read: Reading) -> list["Row"]:
        """Makes a row for each whole sheet, even one that was refused for naming an unknown spell, which can be mended
        on the form.
        """
        rows = []
        for row in read.rows:
            with suppress(SetupError):
                sheet = filled(rulebook.sheet, row.values, "")
                shown = sheet.warnings()  # the form has these already
                remarks = [*row.notes, *(each for each in row.warnings if each not in shown)]
                rows.append(cls(rulebook, sheet.changed(), refereed=row.monster, remarks=remarks))
        if rows:
            rows[0].remarks = [*read.notes, *rows[0].remarks]
        return rows

    @classmethod
    def posted(cls, rulebook: Rulebook[Any], posted: Posted, prefix: str) -> "Row":
        sheet = values_of(schema_of(rulebook.sheet), posted, prefix)
        where, _, model = posted["model"].partition(" ")
        if where == prefix and model in rulebook.ready_made:
            ready = rulebook.ready_made[model]
            own_name = sheet.get("name") not in {each["name"] for each in rulebook.ready_made.values()}
            sheet = {**ready, **{key: sheet[key] for key in ("team", *(["name"] if own_name else [])) if key in sheet}}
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
            remarks=() if where == prefix else posted.all(f"{prefix}-remark"),
        )

    def fill_from(self, community: Community, uploads: Sequence[Upload]) -> None:
        """Takes the one sheet in the files, and then raises SetupError for whatever could not be read."""
        read = imports.sheets_to_fight_with(community, self.rulebook, uploads)
        if len(read.rows) > 1:
            raise SetupError(f"That is {len(read.rows)} sheets. To keep several characters, use Import sheets.")
        for row in Row.imported(self.rulebook, read):
            self.sheet, self.remarks = row.sheet, row.remarks
        if read.problems:
            raise SetupError(*read.problems)

    @property
    def is_blank(self) -> bool:
        if self.character or self.computer:
            return False
        defaults = {key: part.get("default") for key, part in schema_of(self.rulebook.sheet)["properties"].items()}
        return all(as_text(value) in ("", as_text(defaults.get(key))) for key, value in self.sheet.items())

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
            wrong = [labelled(each, self.rulebook.key).partition("”")[2].lstrip(",: ") for each in error.problems]
            return [problem for problem in wrong if not problem.endswith("this is required.")]
        return [*(f"{label} {value}" for label, value in sheet.derived().items()), *sheet.warnings()]


@dataclass
class Draft:
    rulebook: Rulebook[Any]
    rows: list[Row]
    options: dict[str, Any] = field(default_factory=dict)
    unfolded: bool = False
    saved: str = ""  # the name of the set of house rules that is picked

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
        rows += [Row(rulebook)] if posted["add"] == "fighters" else []
        edited = (posted["add"] or posted["remove"]).startswith("options.")
        return cls(rulebook, rows, values_of(schema_of(rulebook.options), posted, "options"), edited, posted["saved"])

    @staticmethod
    def still_editing(rulebook: Rulebook[Any], posted: Posted) -> bool:
        buttons = ("add", "remove", "model", "redraw")
        return any(posted[each] for each in buttons) or posted["shown"] not in ("", rulebook.key) or bool(posted.files)

    def take(self, imported: Sequence[Row]) -> None:
        """Puts the rows after those that are filled in. One takes the place of a row that has its name."""
        count, rows = len(self.rows), [row for row in self.rows if not row.is_blank]
        for new in imported:
            names = [fold(str(row.sheet.get("name", ""))) for row in rows]
            if (name := fold(str(new.sheet.get("name", "")))) and name in names:
                old = rows[at := names.index(name)]
                team = {"team": old.sheet["team"]} if old.sheet.get("team") else {}
                rows[at] = replace(new, sheet=team | new.sheet, copies=old.copies, computer=old.computer)
            else:
                rows.append(new)
        if len(rows) > (most := self.rulebook.fighters[-1]):
            raise SetupError(f"That is {len(rows)} sheets, and such a fight takes at most {most}.")
        self.rows = rows + [Row(self.rulebook) for _ in range(len(rows), min(count, self.rulebook.fighters[0]))]

    def take_files(self, community: Community, uploads: Sequence[Upload]) -> None:
        """Takes all that can be read, and then raises SetupError for whatever could not."""
        read = imports.sheets_to_fight_with(community, self.rulebook, uploads)
        self.take(Row.imported(self.rulebook, read))
        if read.problems:
            raise SetupError(*read.problems)

    def take_saved(self, community: Community) -> None:
        """Fills the options in from the set that has just been picked."""
        self.options = house_rules.named(community, self.rulebook, self.saved).options if self.saved else {}
        self.unfolded = bool(self.saved)

    def side_players_against_monsters(self) -> None:
        """Fills in the teams of a form that has both, unless it names other teams."""
        rows = [row for row in self.rows if not row.is_blank]
        stated = {row.sheet.get("team") for row in rows} - {None, ""}
        if len(rows) > 2 and len({row.refereed for row in rows}) == 2 and stated <= {"players", "monsters"}:
            for row in rows:
                row.sheet["team"] = row.sheet.get("team") or ("monsters" if row.refereed else "players")

    @property
    def option_fields(self) -> list[Field]:
        fields = fields_of(schema_of(self.rulebook.options), self.options, "options")
        return [each for each in fields if each.key not in self.rulebook.idle_options]

    @property
    def shown_options(self) -> dict[str, Any]:
        """Every option that the form shows, to lay over stored ones. One that was cleared is None: its default."""
        return dict.fromkeys(each.key for each in self.option_fields) | self.options

    @property
    def sheets(self) -> list[dict[str, Any]]:
        return [sheet for row in self.rows for sheet in row.sheets]

    def run_by_referee(self) -> tuple[str, ...]:
        return tuple(sheet.get("name", "") for row in self.rows if row.refereed for sheet in row.sheets)

    def run_by_computer(self) -> tuple[str, ...]:
        return tuple(
            sheet.get("name", "") for row in self.rows if row.computer and not row.character for sheet in row.sheets
        )
