"""The same three aspects, in every format and as users save them."""

import csv
import io
import json

import openpyxl
import pandas as pd

FIRST, SECOND = "Crème brûlée, and “good” tea.", "The steak was tough; I had tea."
CLEAN_ROWS = [
    (FIRST, "Crème brûlée", 0, 12, "neutral"),
    (FIRST, "tea", 25, 28, "positive"),
    (SECOND, "steak", 4, 9, "negative"),
]
HEADER = ["text", "aspect", "start", "end", "polarity"]
FRAME = pd.DataFrame(CLEAN_ROWS, columns=HEADER)
SIGNS = {"negative": -1, "neutral": 0, "positive": 1}


def format_table(rows=CLEAN_ROWS, header=HEADER, **dialect):
    csv.writer(file := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows([header, *rows])
    return file.getvalue()


def build_workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


def build_open_document():
    FRAME.to_excel(file := io.BytesIO(), engine="odf", index=False)
    return file.getvalue()


def format_xml(tag, term):
    line = '<sentence><text>{}</text><%s %s="{}" from="{}" to="{}" polarity="{}"/></sentence>' % (tag, term)  # noqa: UP031
    return f"<Reviews><Review rid='7'>{''.join(line.format(*row) for row in CLEAN_ROWS)}</Review></Reviews>"


THREE_LINES = "".join(f"{text[:a]}$T${text[b:]}\n{term}\n{SIGNS[label]}\n" for text, term, a, b, label in CLEAN_ROWS)
FILES = {
    "plain.csv": format_table(),
    "bom.csv": format_table().encode("utf-8-sig"),
    "windows.csv": format_table(delimiter=";", lineterminator="\r\n").encode("cp1252"),
    "old-mac.csv": format_table(lineterminator="\r"),
    "unicode.txt": format_table(delimiter="\t").encode("utf-16"),
    "tabs-in-fact.xls": format_table(delimiter="\t"),
    "titled.csv": "sep=;\nReviews\nExported on Monday, by Sam\n\n"
    + format_table(delimiter=";").replace("\n", "\n;;;;\n\n"),
    "joined.csv": format_table(CLEAN_ROWS[:1]) + format_table(CLEAN_ROWS[1:]),
    "names.csv": format_table(header=[" Sentence", "Aspect Term", "FROM", "to ", "Sentiment"]),
    "labels.csv": format_table().replace("neutral", "Neutral ").replace("positive", "POS").replace("negative", "neg"),
    "signs.csv": format_table([(*row[:4], f"{SIGNS[row[4]]:+.1f}") for row in CLEAN_ROWS]),
    "terms.tsv": format_table(
        [(t, a, p) for t, a, _, _, p in CLEAN_ROWS], ["review", "target", "label"], delimiter="\t"
    ),
    "offsets.csv": FRAME.drop(columns="aspect").to_csv(),
    "spaced.csv": format_table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "book.xlsx": build_workbook(
        Notes=[["Read me"]], Data=[["Reviews"], [], [None, *HEADER], *([None, *r] for r in CLEAN_ROWS)]
    ),
    "merged.xlsx": build_workbook("A2:A3", Data=[HEADER, *CLEAN_ROWS]),
    "book.ods": build_open_document(),
    "excel-in-fact.csv": build_workbook(Data=[HEADER, *CLEAN_ROWS]),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True),
    "records.json": FRAME.to_json(orient="records", indent=1),
    "columns.json": FRAME.to_json(),
    "wrapped.json": json.dumps({"version": 1, "data": FRAME.to_dict("records")}),
    "table.parquet": FRAME.to_parquet(),
    "2014.xml": format_xml("aspectTerm", "term"),
    "2016.xml.gold": format_xml("Opinion", "target"),
    "train.xml.seg": THREE_LINES,
    "windows.dat": THREE_LINES.replace("\n", "\r\n").encode("cp1252"),
}


def save_file_content(directory, name, content):
    (directory / name).parent.mkdir(exist_ok=True)
    (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory / name
