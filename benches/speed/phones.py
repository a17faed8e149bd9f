"""The adb path, on stand-in phones that play recorded screens behind a private adb server."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import DOWNLOADS, ROOT, Bench, Row

SHOP = ROOT / "example/shop-1.apk"
UIAUTOMATOR2 = "3.7.1"
PACE_STEPS = 150
FOLLOWER_STEPS = 30

# Dumps and taps on each device in turn, and neither waits for a screen nor compares. Prints its steps a second.
PLAIN_LOOP = r"""
import random, re, sys, time, uiautomator2
steps, devices = int(sys.argv[1]), [uiautomator2.connect(serial) for serial in sys.argv[2:]]
start = time.monotonic()
for step in range(steps):
    for device in devices:
        buttons = re.findall(r' clickable="true"[^>]*bounds="\[(\d+),(\d+)', device.dump_hierarchy())
        left, top = random.Random(step).choice(buttons or [(1, 1)])
        device.click(int(left) + 2, int(top) + 2)
print(steps / (time.monotonic() - start))
"""


@dataclass
class Lab:
    bench: Bench
    env: dict[str, str]

    def adb(self, *arguments: str | Path) -> None:
        quiet = subprocess.DEVNULL
        subprocess.run(["adb", *arguments], env=self.env, check=True, stdout=quiet, stderr=quiet)

    @contextmanager
    def phones(self, levels: Sequence[int], latency_ms: int) -> Iterator[list[str]]:
        """Yields a serial for each level."""
        with ExitStack() as running:
            serials = []
            for level in levels:
                options = [f"--api={level}", "--port=0", "--screens", f"--latency-ms={latency_ms}"]
                phone = subprocess.Popen(
                    [self.bench.binaries / "adb-bench", *options], stdout=subprocess.PIPE, text=True
                )
                running.enter_context(phone)
                running.callback(phone.send_signal, signal.SIGINT)
                assert phone.stdout
                serials.append(phone.stdout.readline().split()[-1])
                self.adb("connect", serials[-1])
                running.callback(self.adb, "disconnect", serials[-1])
            yield serials

    def our_pace(self, serials: Sequence[str], steps: int) -> float:
        devices = [f"--device={serial}" for serial in serials]
        run = self.bench.run(SHOP, *devices, "--strategy=random", "--seed=1", f"--steps={steps}", env=self.env).run
        assert all(device["steps_followed"] == steps for device in run["devices"]), run
        # The clock starts after the first step, which installs the app.
        return float((steps - 1) / run["explore_seconds"])

    def plain_pace(self, serials: Sequence[str], steps: int) -> float:
        packages = DOWNLOADS / f"uiautomator2-{UIAUTOMATOR2}"
        if not packages.exists():
            install = ["install", "--quiet", "--target", str(packages), f"uiautomator2=={UIAUTOMATOR2}"]
            subprocess.run([sys.executable, "-m", "pip", *install], check=True)
        for serial in serials:
            self.adb("-s", serial, "install", SHOP)
            self.adb("-s", serial, "shell", "am start -n org.lockstep.shop/.CatalogActivity")
        loop = [sys.executable, "-c", PLAIN_LOOP, str(steps), *serials]
        return float(subprocess.check_output(loop, env={**self.env, "PYTHONPATH": str(packages)}))


@contextmanager
def private_server(bench: Bench) -> Iterator[Lab]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    others = ("ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_ADDRESS", "ANDROID_SERIAL")
    env = {name: value for name, value in os.environ.items() if name not in others}
    # It must look for no device that it was not given.
    env.update(ANDROID_ADB_SERVER_PORT=str(port), ADB_MDNS="0", ADB_LOCAL_TRANSPORT_MAX_PORT="0")
    lab = Lab(bench, env)
    lab.adb("start-server")
    try:
        yield lab
    finally:
        lab.adb("kill-server")


def measure(bench: Bench) -> Iterator[Row]:
    with private_server(bench) as lab:
        with lab.phones([28, 35], latency_ms=50) as serials:
            ours, theirs = lab.our_pace(serials, PACE_STEPS), lab.plain_pace(serials, PACE_STEPS // 5)
        yield Row("Two phones, 50 ms latency", ours, "A uiautomator2 loop", theirs, "steps/s", at_least=2)
        with lab.phones([34] * 17, latency_ms=100) as serials:
            one, many = (1000 / lab.our_pace(serials[:count], FOLLOWER_STEPS) for count in (2, 17))
        yield Row("16 followers, 100 ms latency", many, "1 follower", one, "ms/step", at_most=1.25)
