"""Draws docs/speed.svg from the first table of docs/performance.md.

python3 benches/chart.py
"""

from html import escape
from itertools import dropwhile, takewhile
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH, LABELS, LONGEST_BAR = 640, 120, 450


def jobs() -> dict[str, list[tuple[str, int]]]:
    """Each job's programs and their MB/s. A row with no job belongs to the one above it."""
    lines = (DOCS / "performance.md").read_text(encoding="utf-8").splitlines()
    table = takewhile(bool, dropwhile(lambda line: not line.startswith("|"), lines))
    found: dict[str, list[tuple[str, int]]] = {}
    job = ""
    for row in list(table)[2:]:
        named, program, speed = (cell.strip() for cell in row.split("|")[1:4])
        job = named or job
        found.setdefault(job, []).append((program, int(speed.replace(",", ""))))
    return found


def chart() -> str:
    """Each job has a scale of its own."""
    parts, y = [], 8
    for job, bars in jobs().items():
        parts.append(f"<text x='12' y='{y + 16}' font-weight='bold'>{escape(job)} (MB/s)</text>")
        y += 26
        fastest = max(speed for _, speed in bars)
        for program, speed in bars:
            length = round(speed / fastest * LONGEST_BAR)
            fill = "#0b6bcb" if program == "tagsift" else "#a3adb8"
            parts.append(
                f"<text x='{LABELS - 8}' y='{y + 13}' text-anchor='end'>{escape(program)}</text>"
                f"<rect x='{LABELS}' y='{y}' width='{length}' height='17' fill='{fill}'/>"
                f"<text x='{LABELS + length + 6}' y='{y + 13}'>{speed:,}</text>"
            )
            y += 22
        y += 6
    size = f"width='{WIDTH}' height='{y}'"
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' {size} font-family='sans-serif' font-size='13' "
        f"fill='#1f2328'>\n<rect {size} fill='#fff'/>\n" + "\n".join(parts) + "\n</svg>\n"
    )


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text(chart(), encoding="utf-8")
