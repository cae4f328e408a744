"""Checks that a cardlab which the tests cannot start plays the released games: pins.py COMMAND…"""

import csv
import subprocess
import sys
import zlib
from pathlib import Path

PINS = Path(__file__).resolve().parents[1] / "tests/fixtures/released-play.csv"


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
    print(f"{len(pins) - failed} passed, {failed} failed")
    return min(failed, 1)


if __name__ == "__main__":
    sys.exit(main())
