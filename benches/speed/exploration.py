"""How much of a large app the strategies reach, and what a second device adds."""

from collections.abc import Iterator

from harness import Bench, Finished, Row

STEPS = 3000
ACTIVITIES = 250


def steps_to_reach(run: Finished, wanted: int) -> float:
    """The number of the furthest step at the moment when this many activities had been seen."""
    seen, furthest = set(), 0
    for step in run.events("step"):
        furthest, state = max(furthest, step["number"]), step["outcomes"][0]["state"]
        if isinstance(state, dict) and "in_app" in state:
            seen.add(state["in_app"]["activity"])
        if len(seen) >= wanted:
            return furthest
    return float("nan")


def measure(bench: Bench) -> Iterator[Row]:
    def explore(*flags: str | int) -> Finished:
        return bench.run(bench.api_demos(), "-d", "sim:34", "--no-deep-links", "--no-confirm", *flags)

    alone = explore("--steps", STEPS)
    reached = len(alone.run["activities"])
    work = f"`exhaustive`, {STEPS} steps"
    yield Row(work, reached, "The goal", ACTIVITIES, "activities", at_least=1)
    blind = explore("--steps", STEPS, "--strategy", "monkey")
    yield Row(work, reached, "`monkey`", len(blind.run["activities"]), "activities", at_least=2)
    wanted = min(reached, ACTIVITIES)
    steps = steps_to_reach(alone, wanted)
    shared = explore("--steps", int(steps * 0.75), "-d", "sim:34", "--share-graph")
    yield Row("Two devices on one graph, each", steps_to_reach(shared, wanted), "One", steps, "steps", at_most=0.6)
