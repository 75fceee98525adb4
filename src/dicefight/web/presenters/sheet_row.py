"""One fighter's sheet while it is being filled in, right or wrong."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.moves.latecomers import copies
from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.rules.setup import read_sheet
from dicefight.core.rules.sheets import as_text, filled, split_items
from dicefight.files.grids.reading import Reading, Upload
from dicefight.service import imports
from dicefight.service.community import Community
from dicefight.web.presenters.forms import Field, fields_of, schema_of, values_of
from dicefight.web.presenters.labels import labelled
from dicefight.web.presenters.posted import Posted

_MOST_NAMED = 4  # items of a list, in a sheet's one line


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
    is_open: bool = False  # it is being edited. Until then it is one line
    brought: bool = False  # its player will bring the sheet
    surprised: bool = False
    hidden: bool = False  # its numbers are
    problems: Sequence[str] = ()  # that are about it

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
            is_open=(posted[f"{prefix}-open"] == "on" or posted["edit"] == prefix) and posted["fold"] != prefix,
            brought=posted[f"{prefix}-brought"] == "on",
            surprised=posted[f"{prefix}-surprised"] == "on",
            hidden=posted[f"{prefix}-hidden"] == "on",
        )

    def opened_at(self, problems: Sequence[str], number: int) -> "Row":
        """Opens the row if any of the problems is about it. Its copies have a number after its name."""
        name = str(self.sheet.get("name", ""))
        about = re.compile(
            rf"Fighter ({number}\b|“{re.escape(name)}( \d+)?”)" if self.sheet.get("name") else rf"Fighter {number}\b"
        )
        self.problems = [each for each in problems if self.left_out or about.match(each)]
        self.is_open |= bool(self.problems)
        return self

    @property
    def summary(self) -> str:
        """The sheet in one line."""
        told = []
        for each in self.fields("") if not self.brought else ():
            value = self.sheet.get(each.key)
            if each.key in ("name", "team") or as_text(value) in ("", each.placeholder):
                continue
            items = split_items(value) if each.kind in ("list", "rows") else None
            if isinstance(items, list) and len(items) > _MOST_NAMED:
                told.append(f"{each.label} ({len(items)})")
            else:
                told.append(each.label if value is True else f"{each.label} {as_text(value)}")
        return " · ".join(told)

    @property
    def has_typing(self) -> bool:
        """Whether a ready-made sheet would replace anything but another."""

        def shown(sheet: Mapping[str, Any]) -> str:
            return Row(self.rulebook, dict(sheet)).summary

        return self.summary not in ("", *map(shown, self.rulebook.ready_made.values()))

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
        model = next(iter(self.rulebook.ready_made.values()), {})
        if self.brought:  # it stands in until the real one comes
            return [{**model, "name": self.sheet.get("name"), "team": self.sheet.get("team")}]
        stand_in = {**model, "name": "Computer"} if self.computer else {}
        if self.computer and not self.summary:
            stand_in |= self.sheet
            return copies(stand_in, self.copies)
        return copies(self.sheet if self.sheet.get("name") else stand_in | self.sheet, self.copies)

    def fields(self, prefix: str, opened: Collection[str] = ()) -> list[Field]:
        """The sheet's fields. `opened` are the prefixes of any rows in it that are being edited."""
        fields = fields_of(schema_of(self.rulebook.sheet), self.sheet, prefix, opened, self.problems)
        return [each for each in fields if each.key not in self.left_out]

    @property
    def notes(self) -> list[str]:
        try:
            sheet = read_sheet(self.rulebook, {**self.sheet, "name": "This fighter"}, 1)
        except SetupError as error:
            wrong = [labelled(each, self.rulebook.key).partition("”")[2].lstrip(",: ") for each in error.problems]
            return [problem for problem in wrong if not problem.endswith("this is required.")]
        return [*(f"{label} {value}" for label, value in sheet.derived().items()), *sheet.warnings()]
