import errno
import os
import subprocess
import sys

import pytest

from lifeled.files import write_atomically


def test_a_link_and_the_permissions_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(tmp_path / "file", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"file": b"old"}


def test_standard_output_is_written_to_whether_a_pipe_or_a_file(tmp_path):
    command = [sys.executable, "-c", "import lifeled.files as f; f.write_atomically('/dev/stdout', b'new')"]
    assert subprocess.check_output(command) == b"new"
    (tmp_path / "log").write_bytes(b"old ")
    with open(tmp_path / "log", "ab") as log:
        subprocess.run(command, stdout=log, check=True)
    assert (tmp_path / "log").read_bytes() == b"old new"


@pytest.mark.parametrize(
    "arguments",
    [
        "evolve glider -n 1 -o old.rle",
        "evolve glider -n 1 -o new.rle",
        "setup --config old.rle",
        "setup --config new/a.toml",
    ],
)
def test_a_read_only_disk_is_called_that(tmp_path, arguments):
    (tmp_path / "old.rle").touch()
    mount = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && cd "$0" && exec "$@"'
    on_read_only_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    if subprocess.run([*on_read_only_disk, "true"]).returncode:
        pytest.skip("this machine lets no test mount a disk of its own")
    command = [*on_read_only_disk, sys.executable, "-m", "lifeled", *arguments.split()]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert done.returncode == 2
    assert "Read-only file system; mount the disk for writing" in done.stderr
    assert "sudo" not in done.stderr


def test_a_locked_file_is_still_permission_denied(tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write to any file
    with pytest.raises(PermissionError, match="Permission denied"):
        write_atomically(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == b"old"
