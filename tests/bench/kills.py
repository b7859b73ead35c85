"""200 kills by SIGKILL. Any restart with neither the old state nor the new stops this with an error."""

import tempfile
from pathlib import Path

from tests.bench.report import conclude, figure, heading
from tests.system.killing import kill_repeatedly

KILLS = 200


def main():
    heading("Pulling the plug")
    with tempfile.TemporaryDirectory() as folder:
        outcomes = kill_repeatedly(Path(folder, "state"), KILLS, seed=2, path=Path(folder, "socket"))
    whole = outcomes["old"] + outcomes["new"]
    figure(
        "restarts",
        f"{outcomes['old']} with the old state, {outcomes['new']} with the new",
        "all",
        whole == KILLS,
    )
    figure(
        "kills that left a half-made save", outcomes["mid-save"], "many", outcomes["mid-save"] >= KILLS // 10
    )
    conclude()


if __name__ == "__main__":
    main()
