"""What duplicate deals save, from results that sweep `deals`: python3 results/savings.py FILE.csv

The games needed for an interval go with its squared width. The bounds of the ratio take the blocks'
means as normal, so that the logarithm of a variance from n blocks has the variance 2 / (n - 1).
"""

import csv
import math
import sys

Row = dict[str, str]


def saving(duplicate: Row, independent: Row, column: str) -> str:
    """The share of the games, and of the variance, that duplicate deals save."""
    pair = duplicate, independent
    widths = [float(row[f"{column}_high"]) - float(row[f"{column}_low"]) for row in pair]
    ratio = (widths[0] / widths[1]) ** 2
    factor = math.exp(1.96 * math.sqrt(sum(2 / (int(row["blocks"]) - 1) for row in pair)))
    return f"{1 - ratio:.1%} ({1 - ratio * factor:.1%} to {1 - ratio / factor:.1%})"


def main() -> None:
    with open(sys.argv[1], newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["sweep_deals"] and row["seats"] == "1"]
    tables = {(row["game"], row["bot"], row["deals"]): row for row in rows}
    print("| game | bot | saved on the win rate | saved on the score |\n|---|---|---|---|")
    for (game, bot, deals), row in tables.items():
        if deals == "duplicate":
            other = tables[game, bot, "independent"]
            savings = " | ".join(saving(row, other, name) for name in ("win_rate", "mean_score"))
            print(f"| `{game}` | `{bot}` | {savings} |")


if __name__ == "__main__":
    main()
