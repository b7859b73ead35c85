"""Runs a command at a terminal, and answers its questions: typist.py '[[QUESTION, ANSWER], ...]' COMMAND...

It runs inside the virtual PC, on the system's own Python. It fails if a question is never asked.
"""

import json
import os
import pty
import signal
import sys

PATIENCE_SECONDS = 3000


def main(answers, *command):
    answers, unread = json.loads(answers), b""
    child, terminal = pty.fork()
    if not child:
        os.execvp(command[0], command)
    while True:
        signal.alarm(PATIENCE_SECONDS)
        try:
            said = os.read(terminal, 4096)
        except OSError:
            break
        os.write(1, said)
        unread += said
        if answers and answers[0][0].encode() in unread:
            unread = b""
            os.write(terminal, f"{answers.pop(0)[1]}\n".encode())
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    sys.exit(f"never asked: {answers}" if answers else status)


if __name__ == "__main__":
    main(*sys.argv[1:])
