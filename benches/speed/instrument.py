"""Adding probes against apktool's decode and rebuild, and a run with coverage against one without."""

import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import disassembly
from harness import Bench, Row, Skipped

STEPS = 500
PAIRS = 2


def timed(*command: str | Path) -> float:
    start = time.monotonic()
    disassembly.run(*command)
    return time.monotonic() - start


def against_apktool(bench: Bench, apk: Path) -> Row:
    folder = bench.scratch / apk.stem
    probed, decoded = folder / "probed.apk", folder / "decoded"
    ours = timed(bench.lockstep, "instrument", apk, "--out", probed)
    probes = disassembly.check(apk, probed, folder)
    # Without resources, which InstruAPK does not need and apktool often cannot rebuild.
    theirs = timed("apktool", "d", "--no-res", "-o", decoded, apk) + timed("apktool", "b", decoded)
    return Row(f"{probes} probes into {apk.name}", ours, "apktool's decode and rebuild", theirs, "s", at_most=1)


def measure(bench: Bench) -> Iterator[Row]:
    if missing := [tool for tool in ("apktool", "baksmali", "dexdump") if not shutil.which(tool)]:
        raise Skipped(f"{' and '.join(missing)} cannot be found (Debian: apktool, libsmali-java and dexdump)")

    def seconds(*options: str) -> float:
        app = bench.api_demos()
        return bench.run(app, "-d", "sim:34", "-d", "sim:34", "--steps", STEPS, "--no-confirm", *options).seconds

    # The first run of each build fills the cache with its probes and its translated classes.
    pairs = [(seconds(), seconds("--coverage")) for _ in range(1 + PAIRS)][1:]
    plain, covered = (statistics.mean(side) for side in zip(*pairs, strict=True))
    yield Row(f"{STEPS} steps of ApiDemos with coverage", covered, "without", plain, "s", at_most=1.15)
    for apk in [bench.api_demos("3.3.1"), bench.api_demos("5.0.0"), *bench.apks]:
        yield against_apktool(bench, apk)
