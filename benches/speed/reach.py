"""How far exploring gets into other people's apps, against an earlier release and against `monkey`."""

import json
import re
import statistics
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import Bench, Row, Skipped

STEPS = 500
# One seed moves a large app's count by up to two thirds.
SEEDS = (1, 2, 3)
BACKENDS = Path(__file__).parent / "backends"
PROBE = re.compile(r"InstruAPK;;(\d+);;")
LISTS = ("ListView", "GridView", "RecyclerView")


@dataclass
class Reach:
    screens: float
    layouts: float
    methods: float


def identity(screen: Any) -> object:
    """The activity with its controls' classes, ids and labels. What scrolls, is typed or is a number does not count."""
    elements, in_list, controls = screen.get("elements", []), [False], set()
    for index, element in enumerate(elements):
        is_list = element.get("scrollable", False) or element["class"].endswith(LISTS)
        is_inside = in_list[element.get("parent", -1) + 1]
        in_list.append(is_inside or is_list)
        if element.get("clickable") or is_list:
            own = [element, *(part for part in elements[index + 1 : index + 2] if part.get("parent") == index)]
            words = "".join(part.get("text", "") + part.get("description", "") for part in own)
            label = "" if is_inside or is_list or element.get("editable") else re.sub(r"\d+", "", words)
            controls.add((element["class"], element.get("id", ""), label))
    return screen.get("activity"), frozenset(controls)


def layout(screen: Any) -> object:
    """The activity with the paths of classes and ids in its tree. Unlike `identity`, it is the same in any language."""
    paths: list[object] = [None]
    for element in screen.get("elements", []):
        paths.append(hash((paths[element.get("parent", -1) + 1], element["class"], element.get("id"))))
    return screen.get("activity"), frozenset(paths)


def explore(bench: Bench, apk: Path, *flags: str | Path) -> Reach:
    """The mean over the seeds."""
    screens, layouts, methods = [], [], []
    for seed in SEEDS:
        run = bench.run(apk, "-d", "sim:34", "--seed", seed, "--steps", STEPS, "--no-confirm", *flags)
        lines = (line for step in run.events("step") for line in step["outcomes"][0].get("log", []))
        methods.append(len({found[1] for line in lines if (found := PROBE.search(line))}))
        seen = [event["screen"] for event in run.events("screen")]
        screens.append(len(set(map(identity, seen))))
        layouts.append(len(set(map(layout, seen))))
    return Reach(statistics.mean(screens), statistics.mean(layouts), statistics.mean(methods))


def backend_for(bench: Bench, apk: Path) -> list[str | Path]:
    """The flags for a recording that is named after the app's package, if there is one."""
    facts = json.loads(subprocess.check_output([bench.lockstep, "inspect", apk, "--json"]))
    recording = BACKENDS / f"{facts['package']}.har"
    return ["--backend", recording] if recording.exists() else []


def measure(bench: Bench) -> Iterator[Row]:
    if bench.baseline is None or not bench.apks:
        raise Skipped("it needs --baseline and --apk")
    earlier = replace(bench, binaries=bench.baseline)

    def reaches(apk: Path) -> list[Reach]:
        # One copy with probes for all three, so that they count the same methods.
        probed = bench.scratch / f"probed-{apk.name}"
        instrument = [str(part) for part in (bench.lockstep, "instrument", apk, "--probes", "methods", "--out", probed)]
        subprocess.run(instrument, check=True, capture_output=True)
        # The first release takes no backend.
        backend = backend_for(bench, apk)
        return [
            explore(bench, probed, *backend),
            explore(earlier, probed),
            explore(bench, probed, "--strategy", "monkey", *backend),
        ]

    measured = []
    with ThreadPoolExecutor(2) as pool:
        for apk, (ours, theirs, monkey) in zip(bench.apks, pool.map(reaches, bench.apks), strict=True):
            measured.append((ours, theirs, monkey))
            methods = f"{ours.methods:.0f}, {theirs.methods:.0f} and {monkey.methods:.0f} methods"
            work = f"{apk.stem} ({methods}; monkey {monkey.screens:.1f})"
            yield Row(work, ours.screens, "the baseline", theirs.screens, "screens", at_least=1)
            yield Row(apk.stem, ours.layouts, "the baseline", theirs.layouts, "layouts", at_least=1)
    for unit, baseline_target in (("screens", 1.5), ("layouts", 1.5), ("methods", 1)):
        means = [statistics.geometric_mean(max(1, getattr(own[side], unit)) for own in measured) for side in range(3)]
        yield Row("Geometric mean", means[0], "the baseline", means[1], unit, at_least=baseline_target)
        yield Row("Geometric mean", means[0], "`monkey`", means[2], unit, at_least=1)
