#!/usr/bin/env python3
"""Checks and times `lockstep instrument` on the APKs given.

    benches/instrument.py [--lockstep PATH] [--include PATTERN] APK...

Each result must pass apksigner, zipalign and dexdump, and its disassembly must differ from the original's by probes
alone. The time is set against apktool's plain decode and rebuild. Needs Debian's apktool, dexdump and libsmali-java.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

RUNTIME = "Llockstep/instrument/Probes;"
PROBE = re.compile(
    r"(?:const-string/jumbo .*\n)?invoke-static/range .*Probes;->(?!argument).*\n"
    r"|invoke-static/range .*Probes;->argument.*\n"
)
FIRST_MOVES = re.compile(r"\.registers (\d+)\n((?:move(?:-object|-wide)?/16 v\d+, v\d+\n)*)")
DEFAULT_VALUE = re.compile(r"^(\.field .*) = (?:null|false|0x0[Lst]?|0\.0f?|'\\u0000')$", re.MULTILINE)


def run(*command: str | Path) -> float:
    start = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return time.monotonic() - start


def disassemble(apk: Path, folder: Path) -> dict[str, str]:
    """Each class's code, without padding, comments and default field values."""
    with zipfile.ZipFile(apk) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"classes\d*\.dex", name):
                dex = archive.extract(name, folder)
                run("dexdump", "-c", dex)
                options = ["--debug-info", "false", "--parameter-registers", "false", "--sequential-labels"]
                run("baksmali", "d", *options, "--accessor-comments", "false", "-o", folder / "smali", dex)
    classes = {}
    for file in (folder / "smali").rglob("*.smali"):
        lines = [line.strip() for line in file.read_text().split("\n")]
        text = "".join(f"{line}\n" for line in lines if line and line != "nop" and not line.startswith("#"))
        classes[lines[0].split()[-1]] = DEFAULT_VALUE.sub(r"\1", text)
    return classes


def plain(method: str) -> str:
    """Longer forms of an instruction, which the writer picks as offsets grow, count as the short form."""
    return re.sub(r"^(const-string|goto)/\w+", r"\1", method, flags=re.MULTILINE)


def without_probes(method: str, original: str) -> str:
    method = PROBE.sub("", method)
    registers, grown = FIRST_MOVES.search(original), FIRST_MOVES.search(method)
    if registers and grown and int(grown[1]) == int(registers[1]) + 1:
        # The method gained a register, and starts by moving each parameter down by one.
        moves = re.findall(r"v(\d+), v(\d+)", grown[2].removesuffix(registers[2]))
        if all(int(source) == int(target) + 1 for target, source in moves):
            method = method.replace(grown[0], registers[0], 1)
    return method


def methods(code: str) -> list[str]:
    """With annotations moved out of the way, since they stand between .registers and the first instruction."""
    notes = re.compile(r"^\.(param|annotation) .*?^\.end \1\n", re.MULTILINE | re.DOTALL)
    return [notes.sub("", part) + "".join(m[0] for m in notes.finditer(part)) for part in code.split("\n.method ")]


def changed_classes(before: dict[str, str], after: dict[str, str]) -> list[str]:
    changed = list((before.keys() | {RUNTIME}) ^ after.keys())
    for name in before.keys() & after.keys():
        old, new = methods(before[name]), methods(after[name])
        if len(old) != len(new) or any(plain(a) != plain(without_probes(b, a)) for a, b in zip(old, new)):
            changed.append(name)
    return changed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lockstep", default="lockstep")
    parser.add_argument("--include", action="append", default=[])
    parser.add_argument("apks", nargs="+", type=Path)
    args = parser.parse_args()
    failed = False
    for apk in args.apks:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            out = folder / "probed.apk"
            command = [args.lockstep, "instrument", apk, "--out", out, *(f"--include={p}" for p in args.include)]
            run(*command)  # The first run may also build Lockstep's JVM side.
            ours = run(*command)
            run("apksigner", "verify", out)
            run("zipalign", "-c", "-p", "4", out)
            after = disassemble(out, folder / "after")
            changed = changed_classes(disassemble(apk, folder / "before"), after)
            probes = sum(code.count(RUNTIME + "->") for name, code in after.items() if name != RUNTIME)
            failed |= bool(changed) or probes == 0
            # Without resources, which InstruAPK does not need and apktool often cannot rebuild.
            theirs = run("apktool", "d", "--no-res", "-o", folder / "decoded", apk)
            theirs += run("apktool", "b", folder / "decoded")
            print(
                f"{apk.name}: {probes} probe calls, {len(changed)} of {len(after) - 1} classes changed otherwise; "
                f"{ours:.1f} s against apktool's {theirs:.1f} s ({ours / theirs:.2f})",
                *changed[:5],
                flush=True,
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
