"""lifeled ctl: command a running table."""

import json
import os
import re
from pathlib import Path
from typing import Any

import click

from lifeled.client.blocking import ask, find_socket
from lifeled.client.messages import lesson_line
from lifeled.client.verbs import VERBS
from lifeled.errors import LifeledError, guess_or, printable, quoted
from lifeled.files import read_start
from lifeled.places import MAX_CONFIG_BYTES, find_config, pattern_folders

# The status key that may have something to say after a verb.
_REMARKS = {"glider": "notice", **dict.fromkeys(("rule", "set", "unset", "load", "undo", "redo"), "warning")}
_KEYS_OF_WORDS = ("life.text", "life.scene", "life.rule", "patterns.playlist")  # need no quotes
# What people take for verbs.
_SET_INSTEAD = {
    "scene": "life.scene NAME",
    "text": "life.text WORDS",
    "clock": "life.clock 24",
    "playlist": "patterns.playlist NAME,NAME",
    "tour": "patterns.playlist tour",
}
_OWN_VERBS = {
    "status": ("[--json]", "Show the board and the table's state."),
    "load": ("PATTERN", "Put a library name, a file, an apgcode or some RLE on the table."),
    "save": ("FILE", "Write the board as RLE, or as plaintext to a .cells file; - is standard output."),
    "draw": ("X,Y...", "Bring cells to life, counted from 0,0 at the top left."),
    "erase": ("X,Y...", "Empty cells."),
}


def _usage(name: str) -> str:
    if name in _OWN_VERBS:
        return f"{name} {_OWN_VERBS[name][0]}"
    verb = VERBS[name]
    words = (
        key.upper() if at < verb.required else f"[{key.upper()}]" for at, key in enumerate(verb.arguments)
    )
    return " ".join((name, *words))


_HELPS = {name: verb.help for name, verb in VERBS.items()} | {
    name: own[1] for name, own in _OWN_VERBS.items()
}


@click.command(
    "ctl",
    context_settings={"ignore_unknown_options": True},  # so that pan -4 0 works
    epilog="\b\nVerbs:\n" + "\n".join(f"  {_usage(name):18} {help}" for name, help in _HELPS.items()),
)
@click.option("--socket", type=Path, metavar="PATH", help="Default: your daemon's, else the service's.")
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@click.option("--edges", metavar="wrap|dead|infinite", help="With load: the edges for that pattern alone.")
@click.argument("verb")
@click.argument("words", nargs=-1, metavar="[VALUE]...")
def command(socket: Path | None, as_json: bool, edges: str | None, verb: str, words: tuple[str, ...]) -> None:
    """Command a running table."""
    if verb in _SET_INSTEAD:
        raise LifeledError(f"there is no verb {quoted(verb)}; use lifeled ctl set {_SET_INSTEAD[verb]}.")
    if verb not in _HELPS:
        advice = guess_or("see lifeled ctl --help.", verb, _HELPS)
        raise LifeledError(f"there is no verb {quoted(verb)}; {advice}")
    if edges is not None and verb != "load":
        raise LifeledError("--edges goes only with load; to change the table's, use lifeled ctl edges VALUE.")
    path = socket or _configured_socket() or find_socket()
    answer = ask(path, _request(verb, words, path) | ({} if edges is None else {"edges": edges}))
    if verb in _REMARKS and (remark := ask(path, {"command": "status"}).get(_REMARKS[verb])):
        click.echo(printable(remark, 600), err=True)
    if verb == "save":
        _save(answer, words[0])
    elif as_json:
        click.echo(json.dumps(answer))
    elif verb == "status":
        click.echo(_describe(answer))
    elif verb in ("get", "unset"):
        click.echo("\n".join(_describe_setting(*entry) for entry in answer["settings"].items()))
    elif verb == "delete":
        import shlex

        name = answer["deleted"]
        click.echo(
            printable(f"deleted {name}; to take that back: lifeled ctl restore {shlex.quote(name)}", 1000)
        )
    elif verb in ("keep", "rename", "restore"):
        click.echo(printable(f"kept as {answer['kept']} in {answer['path']}", 1000))


def _configured_socket() -> Path | None:
    config = find_config()
    if not config or not _mentions_socket(config):
        return None
    from lifeled.system.config import load_settings

    try:
        path = load_settings().socket
    except LifeledError:  # a config that is being edited must not stop a running table's commands
        return None
    return path if path and os.path.exists(path) else None


def _mentions_socket(config: Path) -> bool:
    """Few configs name a socket, and to read one properly would nearly double this command's time."""
    try:
        data = read_start(config, MAX_CONFIG_BYTES)
    except OSError:
        return False
    # In UTF-16 the word has NULs between its letters. Setup's own file has it in comments only.
    lines = data.replace(b"\0", b"").lower().splitlines()
    return any(re.search(rb"socket\b", line) for line in lines if not line.lstrip().startswith(b"#"))


def _request(verb: str, words: tuple[str, ...], path: Path) -> dict[str, Any]:
    if verb in ("draw", "erase") and words:
        return {"command": "draw", "add" if verb == "draw" else "erase": [_cell(word) for word in words]}
    if verb in ("keep", "delete", "restore") and words:  # a name needs no quotes
        return {"command": verb, "name": " ".join(words)}
    if verb in ("rule", "guess") and words:
        return {"command": verb, "value": " ".join(words)}
    if verb == "set" and len(words) > 2 and words[0] in _KEYS_OF_WORDS:
        return {"command": verb, "key": words[0], "value": " ".join(words[1:])}
    if verb == "load" and len(words) == 1:
        return {"command": "load", "pattern": _packed(words[0], path)}
    if (verb, len(words)) in (("status", 0), ("save", 1)):
        return {"command": "board" if verb == "save" else "status"}
    if verb in _OWN_VERBS or not VERBS[verb].required <= len(words) <= len(VERBS[verb].arguments):
        cause = f"cannot take {quoted(' '.join(words))}" if words else "needs something after it"
        raise LifeledError(f"{verb} {cause}; use lifeled ctl {_usage(verb)}.")
    return {"command": verb, **dict(zip(VERBS[verb].arguments, words, strict=False))}


def _packed(text: str, path: Path) -> dict[str, Any]:
    from lifeled.library.resolve import resolve_pattern, titled
    from lifeled.patterns.packing import MAX_PACKED_CELLS, pack_pattern

    folders = [Path(ask(path, {"command": "about"})["pattern_folder"]), *pattern_folders(None)]
    return pack_pattern(titled(resolve_pattern(text, folders, MAX_PACKED_CELLS), text))


def _cell(word: str) -> list[int]:
    match = re.fullmatch(r"\(?(\d{1,9}), ?(\d{1,9})\)?", word)
    if not match:
        raise LifeledError(f"{quoted(word)} is not a cell; use X,Y such as 3,4.")
    return [int(match[1]), int(match[2])]


def _save(answer: dict[str, Any], file: str) -> None:
    from lifeled.library.pattern_files import write_pattern
    from lifeled.patterns.packing import unpack_board
    from lifeled.patterns.write import to_rle

    pattern = unpack_board(answer)
    if file == "-":
        click.echo(to_rle(pattern), nl=False)
    else:
        write_pattern(file, pattern)


def _describe_setting(key: str, setting: dict[str, Any]) -> str:
    value = "none" if setting["value"] is None else json.dumps(setting["value"], ensure_ascii=False)
    return printable(
        f"{key} = {value}  # {setting['source']}{'' if setting['live'] else ', needs a restart'}", 600
    )


def _drawn(status: dict[str, Any]) -> list[str]:
    """Return the board's rows, with a + for each dying cell."""
    if states := status.get("states"):
        return ["".join(".O+"[min(state, 2)] for state in row) for row in states]
    return list(status["rows"])


def _describe(status: dict[str, Any]) -> str:
    source = f"fill {status['soup']}" if status["soup"] else status["pattern"] or "drawing"
    budget = f" of {status['max_milliamps']}" if status["max_milliamps"] else ""
    rule, edges = status["rule"], f"{status['edges']} edges"
    borrowed = status.get("borrowed", ())  # after an upgrade, the old daemon runs on until it is restarted
    if "rule" in borrowed:
        rule += f" (borrowed; the table's is {status['table_rule']})"
    if "edges" in borrowed:
        edges += f" (borrowed; the table's are {status['table_edges']})"
    lines = [
        *_drawn(status),
        f"run {status['run']}: {source}, {rule}, {edges}",
        f"generation {status['generation']:,}, {status['population']:,} alive, "
        + ("paused" if status["paused"] else f"{status['speed']:g} generations a second"),
        f"brightness {status['brightness']:g}%{' (night)' if status['night'] else ''}, "
        f"{status['milliamps']}{budget} mA{', limiting' if status['limiting'] else ''}",
        f"{status['display']} display: {status['link']}, {status['fps']:g} fps",
        *([f"scene {status['scene']}"] if status.get("scene") else []),
        *([] if status.get("on", True) else ["switched off; press a button, or use lifeled ctl on"]),
        *filter(None, [lesson_line(status), status["notice"], status.get("warning")]),
    ]
    return "\n".join(printable(line, 600) for line in lines)
