"""lifeled ctl: command a running table.

Most verbs are made from their row in `VERBS`, and leave it to the table to read their values. Only those that
need more, such as a file, are written out here.
"""

import json
import re
import shlex
from pathlib import Path
from typing import Any

import click

from lifeled.client.messages import lesson_line
from lifeled.client.verbs import VERBS
from lifeled.connection import RunningTable, ask
from lifeled.errors import LifeledError, guess_or, printable, quoted
from lifeled.places import pattern_folders

# What people take for verbs.
_SET_INSTEAD = {
    "scene": "life.scene NAME",
    "text": "life.text WORDS",
    "clock": "life.clock 24",
    "playlist": "patterns.playlist NAME,NAME",
    "tour": "patterns.playlist tour",
}


def _ask(verb: str, **arguments: object) -> dict[str, Any]:
    given = {key: value for key, value in arguments.items() if value is not None}
    return ask(click.get_current_context().obj.socket, {"command": verb, **given})


def _send(verb: str, **arguments: object) -> None:
    """Send a command, and print what the table says."""
    answer = _ask(verb, **arguments)
    if remark := _ask("status")["notice"] if verb == "glider" else answer.get("remark"):
        click.echo(printable(remark, 600), err=True)
    if click.get_current_context().meta["as_json"]:
        click.echo(json.dumps(answer))
    else:
        for line in _in_words(verb, answer):
            click.echo(printable(line, 1000))


class Verb(click.Command):
    ignore_unknown_options = True  # so that pan -4 0 works

    def form(self, context: click.Context) -> str:
        values = (piece.removesuffix("...") for piece in self.collect_usage_pieces(context)[1:])
        return " ".join([str(self.name), *values])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cause = f"cannot take {quoted(' '.join(args))}" if args else "needs something after it"
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            raise LifeledError(f"{self.name} {cause}", f"use lifeled ctl {self.form(ctx)}") from None


class Verbs(click.Group):
    command_class = Verb
    allow_interspersed_args = ignore_unknown_options = True  # the options may follow the verb

    def get_command(self, ctx: click.Context, cmd_name: str) -> Verb:
        if isinstance(own := self.commands.get(cmd_name), Verb):
            return own
        if cmd_name in VERBS:
            return _from_its_row(cmd_name)
        advice = guess_or("see lifeled ctl --help", cmd_name, {**VERBS, **self.commands})
        if cmd_name in _SET_INSTEAD:
            advice = f"use lifeled ctl set {_SET_INSTEAD[cmd_name]}"
        raise LifeledError(f"there is no verb {quoted(cmd_name)}", advice)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        verbs = [self.get_command(ctx, name) for name in {**VERBS, **self.commands}]
        with formatter.section("Verbs"):
            formatter.write_dl([(verb.form(ctx), verb.help or "") for verb in verbs])


def _from_its_row(name: str) -> Verb:
    row = VERBS[name]
    keys = [key for key in row.arguments if key != "pattern"]  # which only a program can pack
    # The last value needs no quotes, except where nothing would show at which word it begins.
    rest = keys[-1:] if name != "rename" else []

    def send(**given: Any) -> None:
        _send(name, **given | {key: " ".join(given[key]) if given[key] else None for key in rest})

    parameters: list[click.Parameter] = [
        click.Argument([key], required=at < row.required, nargs=-1 if key in rest else 1)
        for at, key in enumerate(keys)
    ]
    return Verb(name, callback=send, params=parameters, help=row.help)


@click.group("ctl", cls=Verbs, subcommand_metavar="VERB [VALUE]...")
@click.option("--socket", type=Path, metavar="PATH", help="Default: your daemon's, else the service's.")
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@click.option("--edges", metavar="wrap|dead|infinite", help="With load: the edges for that pattern alone.")
@click.pass_context
def command(context: click.Context, socket: Path | None, as_json: bool, edges: str | None) -> None:
    """Command a running table."""
    if edges is not None and context.invoked_subcommand != "load":
        raise LifeledError("--edges goes only with load", "for the table's own, use lifeled ctl edges VALUE")
    context.obj = RunningTable(socket)
    context.meta.update(as_json=as_json, edges=edges)


@command.command()
def status() -> None:
    """Show the board and the table's state."""
    _send("status")


@command.command()
@click.pass_obj
def watch(table: RunningTable) -> None:
    """Print each event as a line of JSON, until the table stops."""
    for event in table.events():
        click.echo(json.dumps(event))


@command.command()
@click.argument("pattern")
def load(pattern: str) -> None:
    """Put a library name, a file, an apgcode or some RLE on the table."""
    from lifeled.library.resolve import resolve_pattern, titled
    from lifeled.patterns.packing import MAX_PACKED_CELLS, pack_pattern

    folders = [Path(_ask("about")["pattern_folder"]), *pattern_folders(None)]
    packed = pack_pattern(titled(resolve_pattern(pattern, folders, MAX_PACKED_CELLS), pattern))
    _send("load", pattern=packed, edges=click.get_current_context().meta["edges"])


@command.command()
@click.argument("file")
@click.option("--force", is_flag=True, help="Replace FILE even if it holds no pattern.")
def save(file: str, force: bool) -> None:
    """Write the board as RLE, or as plaintext to a .cells file; - is standard output. It takes --force."""
    from lifeled.patterns.packing import unpack_board
    from lifeled.patterns.write import to_rle, write_pattern

    pattern = unpack_board(_ask("board"))
    if file == "-":
        click.echo(to_rle(pattern), nl=False)
    else:
        write_pattern(file, pattern, force)


@command.command()
@click.argument("words", nargs=-1, required=True, metavar="WORDS")
@click.option("--seconds", metavar="S", help="How long. Default: until it has been read once.")
def say(words: tuple[str, ...], seconds: str | None) -> None:
    """Show a notice, for --seconds S if you like, and then go on exactly as before."""
    _send("say", text=" ".join(words), seconds=seconds)


@command.command()
@click.argument("cells", nargs=-1, required=True, metavar="X,Y [X,Y]")
def draw(cells: tuple[str, ...]) -> None:
    """Bring cells to life, counted from 0,0 at the top left."""
    _send("draw", add=list(map(_cell, cells)))


@command.command()
@click.argument("cells", nargs=-1, required=True, metavar="X,Y [X,Y]")
def erase(cells: tuple[str, ...]) -> None:
    """Empty cells."""
    _send("draw", erase=list(map(_cell, cells)))


def _cell(word: str) -> list[int]:
    match = re.fullmatch(r"\(?(\d{1,9}), ?(\d{1,9})\)?", word)
    if not match:
        raise LifeledError(f"{quoted(word)} is not a cell", "use X,Y such as 3,4")
    return [int(match[1]), int(match[2])]


def _in_words(verb: str, answer: dict[str, Any]) -> list[str]:
    if verb == "status":
        return _describe(answer)
    if verb in ("get", "unset"):
        return [_describe_setting(*entry) for entry in answer["settings"].items()]
    if name := answer.get("deleted"):
        return [f"deleted {name}; to take that back: lifeled ctl restore {shlex.quote(name)}"]
    return [f"kept as {answer['kept']} in {answer['path']}"] if "kept" in answer else []


def _describe_setting(key: str, setting: dict[str, Any]) -> str:
    value = "none" if setting["value"] is None else json.dumps(setting["value"], ensure_ascii=False)
    return f"{key} = {value}  # {setting['source']}{'' if setting['live'] else ', needs a restart'}"


def _describe(status: dict[str, Any]) -> list[str]:
    source = f"fill {status['soup']}" if status["soup"] else status["pattern"] or "drawing"
    if tended := status["tended"]:
        source += f" and {tended:,} glider{'s' * (tended > 1)} from tending"
    budget = f" of {status['max_milliamps']}" if status["max_milliamps"] else ""
    rule, edges = status["rule"], f"{status['edges']} edges"
    if "rule" in status["borrowed"]:
        rule += f" (borrowed; the table's is {status['table_rule']})"
    if "edges" in status["borrowed"]:
        edges += f" (borrowed; the table's are {status['table_edges']})"
    coming = status["next"] and f"next: {status['next']}"
    remarks = lesson_line(status), coming, status["notice"], status["warning"]
    with_dying = ["".join(".O+"[min(state, 2)] for state in row) for row in status["states"] or ()]
    return [
        *(with_dying or status["rows"]),
        status["playing"],
        f"run {status['run']}: {source}, {rule}, {edges}",
        f"generation {status['generation']:,}, {status['population']:,} alive, "
        + ("paused" if status["paused"] else f"{status['speed']:g} generations a second"),
        f"brightness {status['brightness']:g}%{' (night)' if status['night'] else ''}, "
        f"{status['milliamps']}{budget} mA{', limiting' if status['limiting'] else ''}",
        f"{status['display']} display: {status['link']}, {status['fps']:g} fps",
        *([] if status["on"] else ["to switch it on, press a button or use lifeled ctl on"]),
        *filter(None, remarks),
    ]
