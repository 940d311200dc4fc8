"""Made-up survey answers, coded on two levels or with a column of ticks for each code."""

import random

import openpyxl

FRAME = {
    ("Staff", "Manner"): "rude polite smile greeting",
    ("Staff", "Other"): "uniform badge rota agency",
    ("Site", "Food"): "soup dinner menu toast",
    ("Site", "Other"): "lift stairs signs corridor",
}
CODES = {"noise": "loud alarm snoring radio", "pain": "ache tablets sore dose", "wait": "queue hours delay clock"}


def coded(layout, size=120, labelled=18):
    """The table with all of its codes, and the same with those of the first rows alone."""
    rng = random.Random(0)
    truth = [["id", "text", "@ward", *(CODES if layout == "ticks" else ["Theme", "Subtheme"])]]
    for number in range(size):
        if layout == "ticks":
            cells = [(number % 6 + 1) >> place & 1 for place in range(3)]
            subjects = [words for words, is_ticked in zip(CODES.values(), cells, strict=True) if is_ticked]
        else:
            cells = list(FRAME)[number % 4]
            subjects = [FRAME[cells]]
        text = " ".join(word for words in subjects for word in rng.choices(words.split(), k=6))
        truth.append([f"a{number}", text, rng.choice(["=east", "west"]), *cells])
    return truth, [row[:3] + [cell if i <= labelled else None for cell in row[3:]] for i, row in enumerate(truth)]


def save_rows(path, rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cell in workbook.active["C"]:
        cell.data_type = "s"
    workbook.save(path)


def load_rows(path):
    return list(map(list, openpyxl.load_workbook(path).active.values))
