"""Ten times the steps on simulated devices: the time of a step, and peak memory."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Row, Skipped
from simulated import PAIR, RANDOM, STEPS


@dataclass
class Cost:
    step_ms: float = 0
    lockstep_mb: float = 0
    device_mb: float = 0


def children(process: Path) -> list[Path]:
    return [Path("/proc", pid) for tasks in process.glob("task/*/children") for pid in tasks.read_text().split()]


def peak_mb(process: Path) -> float:
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text()))) / 1024


def cost(bench: Bench, steps: int) -> Cost:
    apk, found, done = bench.api_demos(), Cost(), threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            # A process may end while it is being read.
            with suppress(OSError):
                for lockstep in children(Path("/proc/self")):
                    found.lockstep_mb = max(found.lockstep_mb, peak_mb(lockstep))
                    found.device_mb = max([found.device_mb, *map(peak_mb, children(lockstep))])

    threading.Thread(target=watch, daemon=True).start()
    try:
        run = bench.run(apk, *PAIR, *RANDOM, "--steps", steps).run
    finally:
        done.set()
    found.step_ms = 1000 * run["explore_seconds"] / run["steps"]
    return found


def measure(bench: Bench) -> Iterator[Row]:
    if not Path("/proc/self/status").exists():
        raise Skipped("memory is read from Linux's /proc")
    short, long = cost(bench, STEPS), cost(bench, 10 * STEPS)
    yield Row("A step of 20,000", long.step_ms, "of 2,000", short.step_ms, "ms", at_most=1.2)
    for who, ours, theirs, limit in (
        ("Lockstep's", long.lockstep_mb, short.lockstep_mb, 150),
        ("A simulated device's", long.device_mb, short.device_mb, 700),
    ):
        yield Row(f"{who} peak memory in 20,000 steps", ours, "in 2,000", theirs, "MB", at_most=1.2)
        yield Row(f"{who} peak memory in 20,000 steps", ours, "the limit", limit, "MB", at_most=1)
