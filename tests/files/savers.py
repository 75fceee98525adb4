"""One table, saved in each of the ways that people save it."""

import csv
import io
import json
import unicodedata

import openpyxl
import tomli_w
import yaml
from hypothesis import strategies as st
from odf import opendocument, table, text

from dicefight.files.grids.reading import Upload


def xlsx(grid):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Answers")  # after an empty one
    for row in grid:
        sheet.append([cell if cell != "" else None for cell in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(grid):
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet := table.Table(name="Answers"))
    for cells in grid:
        sheet.addElement(row := table.TableRow())
        for value in cells:
            row.addElement(cell := table.TableCell(valuetype="string") if value else table.TableCell())
            cell.addElement(text.P(text=value))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def delimited(grid, separator, stated=False):
    csv.writer(saved := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(grid)
    return f"sep={separator}\n" * stated + saved.getvalue()


def posts(head, rows, line):
    bodies = ("\n".join(line.format(*each) for each in zip(head, row, strict=True)) for row in rows)
    return "Sign up below!\n\n" + "\n\nGood luck, all\n\n".join(bodies) + "\n"


@st.composite
def _text(draw, head, rows, grid):
    records = [dict(zip(head, row, strict=True)) for row in rows]
    lines = ["{}: {}", "[b]{}:[/b] {}", "**{}**: {}", "- *{}:* {}"]
    ways = [
        (".csv", lambda: delimited(grid, draw(st.sampled_from(",;\t")), draw(st.booleans()))),
        (".tsv", lambda: delimited(grid, "\t")),
        (".json", lambda: json.dumps(records, ensure_ascii=False, indent=1)),
        (".yaml", lambda: yaml.safe_dump(records, allow_unicode=True, sort_keys=False)),
        (".toml", lambda: tomli_w.dumps({"rows": records})),
        (".txt", lambda: posts(head, rows, draw(st.sampled_from(lines)))),
    ]
    suffix, write = ways[draw(st.integers(0, len(ways) - 1))]
    written = write().replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]))
    if encoding != "cp1252" and draw(st.booleans()):
        written = unicodedata.normalize("NFD", written)
    return Upload(written.encode(encoding), f"saved{suffix}" * draw(st.booleans()))


@st.composite
def saved(draw, wordings, rows):
    """`wordings` has each column's headings. Its columns are shuffled, and spaces stray."""
    order, case = draw(st.permutations(range(len(wordings)))), draw(st.sampled_from([str, str.upper, str.lower]))
    pad = draw(st.sampled_from(["{}", " {} ", "{}\xa0"])).format
    head = [case(draw(st.sampled_from(wordings[at]))) for at in order]
    rows = [[pad(row[at]) for at in order] for row in rows]
    margin, blank = [""] * draw(st.integers(0, 2)), [[""]] * draw(st.integers(0, 2))
    grid = (
        [["Midwinter, 2026"]] * draw(st.booleans()) + blank + [margin + head] + blank + [margin + row for row in rows]
    )
    if draw(st.integers(0, 3)) == 0:
        return Upload(draw(st.sampled_from([xlsx, ods]))(grid), "book")
    return draw(_text(head, rows, grid))
