#!/usr/bin/env python3
"""Measures the adb path against tests/adb-bench, through a private adb server.

    cargo build --release --workspace
    benches/adb.py pace              against a plain uiautomator2 loop; needs that package from pip
    benches/adb.py followers         16 followers against 1
    benches/adb.py same [APK]        the findings on sim: devices, by agent and by fallback
    benches/adb.py long APK          300 random steps by agent
"""

import argparse
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SHOP = ROOT / "example/shop-1.apk"
LEVELS = (28, 35)


def adb(*args: str | Path) -> None:
    subprocess.run(["adb", *args], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@contextmanager
def private_server() -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for name in ("ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_ADDRESS", "ANDROID_SERIAL"):
        os.environ.pop(name, None)
    os.environ.update(ANDROID_ADB_SERVER_PORT=str(port), ADB_MDNS="0", ADB_LOCAL_TRANSPORT_MAX_PORT="0")
    adb("start-server")
    try:
        yield
    finally:
        adb("kill-server")


@contextmanager
def phones(binaries: Path, levels: Sequence[int], *options: str) -> Iterator[list[str]]:
    """Yields the serials of stand-in phones, one for each level."""
    with ExitStack() as running:
        serials = []
        for level in levels:
            command = [binaries / "adb-bench", "--api", str(level), "--port", "0", *options]
            bench = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            running.callback(bench.send_signal, signal.SIGINT)
            assert bench.stdout
            serials.append(bench.stdout.readline().split()[-1])
            adb("connect", serials[-1])
            running.callback(adb, "disconnect", serials[-1])
        yield serials


def lockstep(binaries: Path, apk: Path, devices: Sequence[str], *options: str) -> dict[str, Any]:
    """The results of one run, in which each device is named by its position."""
    named = [f"--device={device},name={index}" for index, device in enumerate(devices)]
    with tempfile.TemporaryDirectory() as out:
        command = [binaries / "lockstep", apk, *named, "--seed=1", "--json", "--out", out, *options]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"lockstep exited with {run.returncode}:\n{run.stderr}")
    result: dict[str, Any] = json.loads(run.stdout)["runs"][0]
    return result


def steps_a_second(binaries: Path, serials: Sequence[str], steps: int) -> float:
    run = lockstep(binaries, SHOP, serials, "--strategy=random", f"--steps={steps}")
    return float(run["steps"] / run["explore_seconds"])


def plain_loop(serials: Sequence[str], steps: int) -> float:
    """Steps a second of a loop that dumps and taps on each device in turn, and neither waits nor compares."""
    import uiautomator2

    devices = []
    for serial in serials:
        adb("-s", serial, "install", SHOP)
        adb("-s", serial, "shell", "am start -n org.lockstep.shop/.CatalogActivity")
        devices.append(uiautomator2.connect(serial))
    start = time.monotonic()
    for step in range(steps):
        for device in devices:
            buttons = re.findall(r' clickable="true"[^>]*bounds="\[(\d+),(\d+)', device.dump_hierarchy()) or [(1, 1)]
            left, top = buttons[step % len(buttons)]
            device.click(int(left) + 2, int(top) + 2)
    return steps / (time.monotonic() - start)


def pace(binaries: Path, _apk: Path) -> None:
    with phones(binaries, LEVELS, "--screens", "--latency-ms=50") as serials:
        ours, theirs = steps_a_second(binaries, serials, 100), plain_loop(serials, 100)
    print(f"steps a second: lockstep {ours:.2f}, uiautomator2 {theirs:.2f}; ratio {ours / theirs:.2f}")


def followers(binaries: Path, _apk: Path) -> None:
    with phones(binaries, [34] * 17, "--screens", "--latency-ms=100") as serials:
        one, many = (1000 / steps_a_second(binaries, serials[:count], 60) for count in (2, 17))
    print(f"ms a step: 1 follower {one:.0f}, 16 followers {many:.0f}; ratio {many / one:.2f}")


def summarise(name: str, run: dict[str, Any]) -> list[str]:
    findings = sorted(f"{found['kind']} {found['activity']} {found['devices']}" for found in run["findings"])
    print(f"{name}: {run['steps']} steps in {run['explore_seconds']:.0f} s, {run['screens']} screens")
    print("".join(f"  {finding}\n" for finding in findings), end="", flush=True)
    return findings


def same(binaries: Path, apk: Path) -> None:
    found = [summarise("sim", lockstep(binaries, apk, [f"sim:{level}" for level in LEVELS], "--steps=150"))]
    with phones(binaries, LEVELS, "--stillness-ms=50") as serials:
        found.append(summarise("agent", lockstep(binaries, apk, serials, "--steps=150")))
        found.append(summarise("fallback", lockstep(binaries, apk, serials, "--steps=150", "--no-agent")))
    if any(findings != found[0] for findings in found):
        sys.exit("the findings differ")


def long(binaries: Path, apk: Path) -> None:
    with phones(binaries, (30, 34)) as serials:
        summarise("agent", lockstep(binaries, apk, serials, "--strategy=random", "--steps=300"))


def main() -> None:
    jobs = {job.__name__: job for job in (pace, followers, same, long)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("apk", type=Path, nargs="?", default=SHOP)
    parser.add_argument("--binaries", type=Path, default=ROOT / "target/release")
    args = parser.parse_args()
    with private_server():
        jobs[args.job](args.binaries, args.apk)


if __name__ == "__main__":
    main()
