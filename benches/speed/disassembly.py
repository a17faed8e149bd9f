"""Checks that an instrumented APK is sound, and differs from its original by probes alone."""

import re
import subprocess
import zipfile
from pathlib import Path

RUNTIME = "Llockstep/instrument/Probes;"
PROBE = re.compile(
    r"(?:const-string/jumbo .*\n)?invoke-static/range .*Probes;->(?!argument).*\n"
    r"|invoke-static/range .*Probes;->argument.*\n"
)
FIRST_MOVES = re.compile(r"\.registers (\d+)\n((?:move(?:-object|-wide)?/16 v\d+, v\d+\n)*)")
DEFAULT_VALUE = re.compile(r"^(\.field .*) = (?:null|false|0x0[Lst]?|0\.0f?|'\\u0000')$", re.MULTILINE)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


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
        if len(old) != len(new) or any(plain(a) != plain(without_probes(b, a)) for a, b in zip(old, new, strict=True)):
            changed.append(name)
    return changed


def check(original: Path, probed: Path, folder: Path) -> int:
    """Returns the number of calls to probes, and raises on any other change."""
    run("apksigner", "verify", probed)
    run("zipalign", "-c", "-p", "4", probed)
    after = disassemble(probed, folder / "after")
    if changed := changed_classes(disassemble(original, folder / "before"), after):
        raise RuntimeError(f"more than probes changed in {original.name}: {', '.join(changed[:5])}")
    probes = sum(code.count(RUNTIME + "->") for name, code in after.items() if name != RUNTIME)
    if probes == 0:
        raise RuntimeError(f"{original.name} got no probes")
    return probes
