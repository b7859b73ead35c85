"""The command line. Each command is the `command` of a module of its name, imported only when it is used."""

import gc
import os
import sys
from importlib import import_module

import click

from lifeled.errors import LifeledError, guess_or, printable, quoted

# With the first sentence of each one's help, so that listing them imports none.
COMMANDS = {
    "run": "Run the table, in this terminal or on LEDs.",
    "simulate": "Run the table on a virtual clock, and record it.",
    "patterns": "List the library of patterns, or draw some.",
    "fate": "Compute how a pattern ends, and what it leaves.",
    "evolve": "Print a pattern N generations on, as RLE.",
    "setup": "Work out how the matrix is wired, ask what to show, and write the config file.",
    "doctor": "Check this computer and the settings, and say how to mend each fault.",
    "off": "Turn every LED off.",
    "service": "Start the table at boot, with systemd.",
    "ctl": "Command a running table.",
    "web": "Serve the table's page to a browser or a phone.",
    "mqtt": "Show the table to Home Assistant, through an MQTT broker.",
    "bench": "Race the engines, and find the frame rate that this computer can hold.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            advice = guess_or("see lifeled --help", cmd_name, COMMANDS)
            raise LifeledError(f"there is no command {quoted(cmd_name)}", advice)
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        gc.freeze()
        gc.enable()
        return command


@click.group(
    cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="lifeled")
def group() -> None:
    """Conway's Game of Life on an LED matrix. With no command, lifeled is lifeled run."""


def main() -> None:
    # Until the command is loaded: imports make many objects and little garbage, so collecting is wasted.
    gc.disable()
    # numpy's linear algebra is never used, and its idle threads cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "run")
    # The commands that must get the LEDs dark wait for no reader. Their help is worth waiting for.
    if arguments[0] in ("run", "off") and not {"-h", "--help", "--help-all"} & set(arguments):
        from lifeled.daemon.log import write_without_waiting

        write_without_waiting()
    if arguments[0] != "ctl":  # it logs only warnings, which need no set-up, and it must start at once
        import logging

        logging.basicConfig(format="%(message)s")
        logging.getLogger("lifeled").setLevel(logging.INFO)
    try:
        status = group.main(arguments, prog_name="lifeled", standalone_mode=False)
    except LifeledError as error:
        click.echo(f"lifeled: {error}", err=True)
        status = error.exit_status
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        message = error.format_message()
        if context and message == context.get_help():
            click.echo(message, err=True)
        else:
            advice = f" See {context.command_path} --help." if context else ""
            click.echo(f"lifeled: {printable(message, 300)}{advice}", err=True)
        status = error.exit_code
    except click.Abort:
        click.echo("lifeled: stopped.", err=True)
        status = 0
    sys.exit(status)
