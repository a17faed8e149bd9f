"""The simulated device against itself, and against an earlier release."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from harness import Bench, Finished, Row, Skipped

STEPS = 2000
FEW_STEPS = 300
RANDOM = ("--strategy", "random", "--seed", "1", "--no-confirm")
PAIR = ("--device", "sim:28", "--device", "sim:34")
# Two releases take different walks from a seed, which moves the ratio of their pace by a tenth. On 3, 0.1.0 stalls.
SEEDS = (1, 2, 4, 5, 6, 7)


def first_start(bench: Bench, apk: Path, device: str = "sim:34") -> float:
    """From the command until the journal holds the step that started the app."""
    out = bench.scratch / f"first-{time.monotonic_ns()}"
    command = [str(part) for part in (bench.lockstep, apk, "--device", device, "--steps", 1, "--out", out)]
    start = time.monotonic()
    with subprocess.Popen(command, cwd=bench.scratch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while True:
            ended = run.poll() is not None
            if any('{"event":"step"' in journal.read_text() for journal in out.glob("*/*/0/journal.jsonl")):
                return time.monotonic() - start
            if ended:
                raise RuntimeError(f"{' '.join(command)} took no step")
            time.sleep(0.02)


def median_busy_ms(finished: Finished, words: str) -> float:
    """The last device's time for the steps whose action has these words."""
    steps = [step for step in finished.events("step")[1:] if words in json.dumps(step["action"])]
    return float(statistics.median(step["outcomes"][-1]["busy_ms"] for step in steps))


def pace(finished: Finished) -> float:
    return float(finished.run["steps"] / finished.run["explore_seconds"])


def measure(bench: Bench) -> Iterator[Row]:
    apk = bench.api_demos()
    # Fills the cache.
    bench.run(apk, *PAIR, *RANDOM, "--steps", FEW_STEPS)
    pair = bench.run(apk, *PAIR, *RANDOM, "--steps", STEPS)
    seconds = pair.run["explore_seconds"]
    slowest = sum(max(outcome["busy_ms"] for outcome in step["outcomes"]) for step in pair.events("step")[1:]) / 1000
    yield Row("2,000 steps on sim:28 and sim:34", seconds, "the slower device's own time", slowest, "s", at_most=1.15)

    start = statistics.median(first_start(bench, apk) for _ in range(3))
    yield Row("A clean restart", median_busy_ms(pair, '"restart"') / 1000, "the first start", start, "s", at_most=0.2)

    taps = [
        median_busy_ms(bench.run(apk, "--device", level, *RANDOM, "--steps", FEW_STEPS), '"tap"')
        for level in ("sim:37", "sim:34")
    ]
    yield Row("A tap on level 37", taps[0], "level 34", taps[1], "ms", at_most=2)

    if bench.baseline is None:
        raise Skipped("two more rows need --baseline")
    earlier = replace(bench, binaries=bench.baseline)
    earlier.run(apk, *PAIR, *RANDOM, "--steps", FEW_STEPS)
    # In turns, so that a slow minute falls on both.
    starts = [[first_start(release, apk) for release in (bench, earlier)] for _ in range(5)]
    ours, theirs = (statistics.median(own) for own in zip(*starts, strict=True))
    yield Row("Command to first step", ours, "the baseline", theirs, "s", at_most=1.1)
    walk = (*PAIR, "--strategy", "random", "--no-confirm", "--steps", STEPS, "--seed")
    paces = [[pace(release.run(apk, *walk, seed)) for release in (bench, earlier)] for seed in SEEDS]
    ours, theirs = (statistics.geometric_mean(own) for own in zip(*paces, strict=True))
    yield Row("sim:28 and sim:34", ours, "the baseline", theirs, "steps/s", at_least=0.9)
