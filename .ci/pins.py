"""Checks that a cardlab which the tests cannot start plays the released games: pins.py COMMAND…"""

import csv
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

PINS = Path(__file__).resolve().parents[1] / "tests/fixtures/released-play.csv"

# Tables whose games are played together, in lanes or for one network, unless they are recorded.
TOGETHER = [
    "catching-farmers --bots mc,memory,heuristic,random --games 200",
    "catching-farmers --bots net,net:weights=large,memory,random --games 40",
    "beaver-gang --bots memory:recall=0.7,memory,heuristic,random --games 400",
    "beaver-gang --bots net,heuristic --players 4 --games 40",
    "golf --bots memory,heuristic,random --games 300",
    "golf:rounds=1 --bots mc:samples=20,memory --games 8",
    "golf:rounds=2 --bots net --players 4 --games 20",
]


def plays_alike_together(table: str) -> bool:
    command = [*sys.argv[1:], "run", "--game", *table.split(), "--rows", "-"]
    with tempfile.TemporaryDirectory() as folder:
        together, alone = (
            subprocess.run(command + more, capture_output=True, check=True).stdout
            for more in ([], ["--record", f"{folder}/games.jsonl"])
        )
    return together == alone


def main() -> int:
    pins = list(csv.DictReader(PINS.read_text().splitlines()))
    failed = 0
    for pin in pins:
        command = [*sys.argv[1:], "run", *pin["flags"].split(), "--record", "-"]
        played = subprocess.run(command, capture_output=True, check=False)
        # The digests are of records whose specs left these defaults out.
        records = played.stdout.replace(b"draw-twice=4:kept=2.75:knock=9:lead=4:", b"")
        records = records.replace(b":takes=4:tolerance=0.75", b"")
        if f"{zlib.crc32(records):08x}" != pin["crc32"]:
            failed += 1
            print(f"differs: {pin['flags']}\n{played.stderr.decode()}")
    for table in TOGETHER:
        if not plays_alike_together(table):
            failed += 1
            print(f"differs from the plain rules: {table}")
    print(f"{len(pins) + len(TOGETHER) - failed} passed, {failed} failed")
    return min(failed, 1)


if __name__ == "__main__":
    sys.exit(main())
