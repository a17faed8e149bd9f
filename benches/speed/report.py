"""Writing the outputs of a run of 10,000 steps and 500 screens, and using its page."""

import json
import subprocess
import time
from collections.abc import Iterator

from harness import ROOT, Bench, Row

STEPS = 10_000
SCREENS = 500
# The limits within which a page counts as responsive, and within which it does not break a train of thought.
PATIENCE_MS = {"key": 200, "open": 1000, "load": 1000}
ACTIONS = {"key": "Slowest key press in the page", "open": "Slowest view to open", "load": "Loading the page"}


def measure(bench: Bench) -> Iterator[Row]:
    # This app's steps are far quicker than a real one's, which makes a tenth of its run a hard target.
    maze = bench.scratch / "maze.apk"
    subprocess.run([ROOT / "tests/apps/build", "maze", maze], check=True)
    done = bench.run(maze, "-d", "sim:30", "-d", "sim:30", "--strategy", "random", "--steps", STEPS)
    steps, screens = done.run["steps"], done.run["screens"]
    if steps < STEPS or screens < SCREENS:
        raise RuntimeError(f"the run had only {steps} steps and {screens} screens")

    start = time.monotonic()
    subprocess.run([bench.lockstep, "report", done.folder], check=True, stdout=subprocess.DEVNULL)
    seconds = time.monotonic() - start
    work = f"Reporting {steps} steps and {screens} screens"
    yield Row(work, seconds, "exploring them", done.run["explore_seconds"], "s", at_most=0.1)

    browser = ROOT / "tests/browser"
    if not (browser / "node_modules").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=browser, check=True)
    times = json.loads(subprocess.check_output(["node", browser / "respond.js", done.folder]))
    for action, limit in PATIENCE_MS.items():
        yield Row(ACTIONS[action], times[action], "a person's patience", limit, "ms", at_most=1)
