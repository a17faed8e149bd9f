"""The simulated device against the prototype that it grew from, and against itself."""

import json
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import DOWNLOADS, Bench, Finished, Row, Skipped

STEPS = 2000
FEW_STEPS = 300
RANDOM = ("--strategy", "random", "--seed", "1", "--no-confirm")
PAIR = ("--device", "sim:28", "--device", "sim:34")
# The prototype only keeps its app off the network.
CONFINED = 'exec bwrap --ro-bind / / --dev /dev --bind "$PWD" "$PWD" --unshare-net --die-with-parent'


class Spike:
    """The prototype, built once into the downloads folder."""

    def __init__(self, bench: Bench) -> None:
        if not (bench.spike / "setup.sh").exists():
            raise Skipped(f"the prototype is not in {bench.spike}")
        if not shutil.which("bwrap"):
            raise Skipped("bubblewrap, which confines the prototype, is not installed")
        self.folder = DOWNLOADS / "spike"
        self.env = os.environ | {"JAVA_HOME": str(newest_jdk())}
        if not (self.folder / "ready").exists():
            subprocess.run(
                ["bash", bench.spike / "setup.sh", self.folder], env=self.env, check=True, capture_output=True
            )
            script = self.folder / "phone.sh"
            confined, count = re.subn("exec unshare -n", CONFINED, script.read_text())
            assert count == 1, "the prototype starts its JVM in another way"
            script.write_text(confined)
            # Fills its cache of translated classes, as Lockstep's is filled.
            self.walk(FEW_STEPS, "34")
            (self.folder / "ready").touch()

    def walk(self, steps: int, *levels: str) -> str:
        command = ["./drive.py", "walk", "ad500", str(steps), *levels]
        return subprocess.check_output(command, cwd=self.folder, env=self.env, text=True)

    def steps_per_second(self) -> float:
        return STEPS / figure(r"steps in ([\d.]+) s", self.walk(STEPS, "28", "34"))

    def first_start(self) -> float:
        output = self.walk(0, "34")
        return (figure(r"boot (\d+) ms", output) + figure(r"launch (\d+) ms", output)) / 1000


def newest_jdk() -> Path:
    homes = [Path(os.environ.get("JAVA_HOME", "/")), *Path("/usr/lib/jvm").glob("*")]
    homes = [home for home in homes if (home / "release").exists()]
    return max(homes, key=lambda home: figure(r'JAVA_VERSION="(\d+)', (home / "release").read_text()))


def figure(pattern: str, text: str) -> float:
    return float(re.findall(pattern, text)[-1])


def first_start(bench: Bench) -> float:
    """From the command until the journal holds the step that started the app."""
    out = bench.scratch / f"first-{time.monotonic_ns()}"
    command = [
        str(part) for part in (bench.lockstep, bench.api_demos(), "--device", "sim:34", "--steps", 1, "--out", out)
    ]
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


def measure(bench: Bench) -> Iterator[Row]:
    apk = bench.api_demos()
    # Fills the cache of translated classes.
    bench.run(apk, "--device", "sim:34", *RANDOM, "--steps", FEW_STEPS)
    pair = bench.run(apk, *PAIR, *RANDOM, "--steps", STEPS)
    seconds = pair.run["explore_seconds"]
    slowest = sum(max(outcome["busy_ms"] for outcome in step["outcomes"]) for step in pair.events("step")[1:]) / 1000
    yield Row("2,000 steps on sim:28 and sim:34", seconds, "the slower device's own time", slowest, "s", at_most=1.15)

    start = statistics.median(first_start(bench) for _ in range(3))
    yield Row("A clean restart", median_busy_ms(pair, '"restart"') / 1000, "the first start", start, "s", at_most=0.2)

    taps = [
        median_busy_ms(bench.run(apk, "--device", level, *RANDOM, "--steps", FEW_STEPS), '"tap"')
        for level in ("sim:37", "sim:34")
    ]
    yield Row("A tap on level 37", taps[0], "level 34", taps[1], "ms", at_most=2)

    spike = Spike(bench)
    theirs = statistics.median(spike.first_start() for _ in range(3))
    yield Row("Command to first step", start, "the prototype's boot and launch", theirs, "s", at_most=0.6)
    pace = pair.run["steps"] / seconds
    yield Row("sim:28 and sim:34", pace, "the prototype's walk", spike.steps_per_second(), "steps/s", at_least=2)
