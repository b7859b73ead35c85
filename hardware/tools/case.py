"""Export the case's printed parts: python -m hardware.tools.case 16x16 build/case"""

import json
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from hardware.tools.builds import HARDWARE
from lifeled.errors import LifeledError, nearest, quoted
from lifeled.settings.definitions import SPECS
from lifeled.settings.spec import read_value

SOURCE = HARDWARE / "case" / "case.scad"
PARTS = ("bezel", "grid", "lid", "base")
Parameters = Mapping[str, object]


def openscad_command(output: Path, parameters: Parameters) -> list[str]:
    if not shutil.which("openscad"):
        raise LifeledError(
            "OpenSCAD is not on the PATH; install it, such as with `sudo apt install openscad`."
        )
    definitions = [f"-D{name}={json.dumps(value)}" for name, value in parameters.items()]
    return ["openscad", "-o", str(output), *definitions, str(SOURCE)]


def _echoes(log: str) -> dict[str, Any]:
    # OpenSCAD can exit with 0 after a failed assertion, and only warns of a value that makes no sense.
    if trouble := re.search(r"^(?:ERROR|WARNING): (.*)", log, re.MULTILINE):
        advice = re.search(r'failed: "(.*)" in file', trouble[1])
        raise LifeledError(advice[1] if advice else f"OpenSCAD says: {trouble[1]}; check the parameters.")
    return {name: json.loads(value) for name, value in re.findall(r"^ECHO: (\w+) = (.*)", log, re.MULTILINE)}


def measure(parameters: Parameters) -> dict[str, Any]:
    """Return the sizes and counts that the model reports, without rendering it."""
    command = [*openscad_command(Path("-"), parameters), "--export-format=echo"]
    result = subprocess.run(command, capture_output=True, text=True)
    sizes = _echoes(result.stdout + result.stderr)
    if not sizes:
        raise LifeledError("OpenSCAD could not read the case; it needs version 2021.01 or later.")
    return sizes


def export(output: Path, parameters: Parameters) -> dict[str, Any]:
    """Write one STL file, and return what the model reports."""
    unfinished = output.with_suffix(".part.stl")
    try:
        result = subprocess.run(openscad_command(unfinished, parameters), capture_output=True, text=True)
        report = _echoes(result.stderr)
        if result.returncode or not unfinished.exists():
            raise LifeledError(f"OpenSCAD did not write {output}; check that the folder is writable.")
        unfinished.replace(output)
    finally:
        unfinished.unlink(missing_ok=True)
    return report


def pieces(parameters: Parameters) -> dict[str, dict[str, object]]:
    """Return the parameters of each thing to print, by its name."""
    halves = {"-left": "left", "-right": "right"} if measure(parameters)["halves"] else {"": "both"}
    return {
        part + suffix: {**parameters, "part": part, "half": half}
        for part in PARTS
        for suffix, half in halves.items()
    }


def defaults() -> dict[str, Any]:
    """Return the parameters that `--set` may change."""
    found = re.findall(r"^(\w+) = ([^;]*);", SOURCE.read_text(), re.MULTILINE)
    return {
        name: json.loads(value) for name, value in found if name not in ("part", "half", "columns", "rows")
    }


def _shape(value: object) -> object:
    if isinstance(value, list):
        return [_shape(item) for item in value]
    return float if type(value) is int else type(value)


def read_change(change: str) -> tuple[str, object]:
    name, _, text = (word.strip() for word in change.partition("="))
    known = defaults()
    if name not in known:
        raise LifeledError(
            f"{quoted(name)} is not a parameter; the nearest is {nearest(name, known, cutoff=0)}."
        )
    if isinstance(known[name], str):
        return name, text.strip('"')
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    if _shape(value) != _shape(known[name]):
        raise LifeledError(f"{name} is {quoted(text)}; write it like {name}={json.dumps(known[name])}.")
    return name, value


@click.command()
@click.argument("size")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a parameter of case.scad."
)
def main(size: str, folder: Path, changes: tuple[str, ...]) -> None:
    """Write an STL file into FOLDER for each printed part of the case for a panel of SIZE, such as 16x16."""
    try:
        columns, rows = read_value(SPECS["size"].read, size, "the size")
        parameters = {"columns": columns, "rows": rows, **dict(map(read_change, changes))}
        to_print = pieces(parameters)
        folder.mkdir(parents=True, exist_ok=True)
        for name, piece in to_print.items():
            output = folder / f"{columns}x{rows}-{name}.stl"
            report = export(output, piece)
            click.echo(output)
    except (LifeledError, OSError) as error:
        click.echo(error, err=True)
        raise SystemExit(2) from None
    click.echo("Cut the diffuser to {:g} x {:g} mm.".format(*report["diffuser"]))
    click.echo("The frame takes {} bolts, M3 x {} mm.".format(*report["frame_bolts"]))


if __name__ == "__main__":
    main()
