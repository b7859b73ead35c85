#!/usr/bin/env bash
# Install or upgrade lifeled on Raspberry Pi OS or Debian.
#   sudo hardware/install.sh [--display KIND] [--dry-run] [--uninstall]
# Each version is built beside the running one, and /opt/lifeled is a link to the one in use.
set -euo pipefail
umask 022

source=$(cd "$(dirname "$0")/.." && pwd)
root=${LIFELED_TEST_ROOT:-}  # tests move the system's files under another root
current=$root/opt/lifeled builds=$root/opt/lifeled-builds command=$root/usr/local/bin/lifeled
config=$root/etc/lifeled/lifeled.toml state=$root/var/lib/lifeled/state.json units=$root/etc/systemd/system
packages=(gcc g++ python3-dev python3-venv python3-numpy python3-pil)
display='' dry_run='' uninstall=''

fail() { echo "install.sh: $1" >&2; exit "${2:-1}"; }
run() { if [ "$dry_run" ]; then echo "Would run: $*"; else echo "+ $*"; "$@"; fi; }
has_service() { [ -e "$units/lifeled.service" ]; }

while [ $# -gt 0 ]; do
    case $1 in
        --display) display=${2:-}; shift; [ "$display" ] || fail "--display needs a kind, such as hub75." 2 ;;
        --display=*) display=${1#*=} ;;
        --dry-run) dry_run=yes ;;
        --uninstall) uninstall=yes ;;
        -h | --help) sed -n '2,3s/^# //p' "$0"; exit ;;
        *) fail "there is no option $1; use --display KIND, --dry-run or --uninstall." 2 ;;
    esac
    shift
done
[ "$dry_run$root" ] || [ "$(id -u)" = 0 ] || fail "this needs root; use sudo, or --dry-run to see what it does."
if [ -e "$current" ] && { [ ! -e "$current/pyvenv.cfg" ] || [ -e "$current/pyproject.toml" ]; }; then
    fail "$current holds something other than an installed lifeled; move it away first."
fi

if [ "$uninstall" ]; then
    if has_service; then run "$current/bin/python3" -I -m lifeled service uninstall; fi
    if [ -L "$command" ]; then run rm "$command"; fi
    run rm -rf "$current" "$builds"
    echo "Your settings in /etc/lifeled, and the board and patterns in /var/lib/lifeled, are kept."
    exit
fi

if [ "$(dpkg-query -Wf '${db:Status-Status}\n' "${packages[@]}" 2>&1 | grep -cx installed)" != ${#packages[@]} ]; then
    run apt-get update
    run env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi
extras=$(cd "$source" && python3 -B -m lifeled.system.extras "$display")

build=$builds/$(date +%Y%m%d-%H%M%S)-$$ old='' stopped='' switched=''
undo() {
    trap '' HUP INT TERM
    set +e
    if [ "$switched" ]; then
        if [ "$old" ]; then ln -sfn "$old" "$current"; else rm -f "$current" "$command"; fi
    fi
    if [ "$stopped" ]; then
        systemctl stop lifeled.service
        # The new version may have saved the board in a form that the old one cannot read.
        [ -e "$build/before/state.json" ] && cp -p "$build/before/state.json" "$state"
        for unit in "$build"/before/*.service; do
            [ -e "$unit" ] && cp -p "$unit" "$units" && systemctl daemon-reload && systemctl restart "${unit##*/}"
        done
    fi
    rm -rf "$build"
    echo "install.sh: that failed; mend the cause above, and run this again. What was installed before is as it was." >&2
}
if [ ! "$dry_run" ]; then
    mkdir -p "$builds"
    exec 9<"$builds"
    flock -n 9 || fail "another install is running; wait for it."
    trap undo EXIT
fi

# pip builds in the folder that it is given, so it gets a copy, and root leaves nothing in yours.
run python3 -m venv --system-site-packages "$build"
run mkdir "$build/source" "$build/before"
run cp -R "$source/lifeled" "$source/pyproject.toml" "$source/README.md" "$build/source"
run "$build/bin/python3" -m pip install --prefer-binary "$build/source[$extras]"
run "$build/bin/python3" -I -m lifeled simulate --config /dev/null --seconds 1 --trace /dev/null
if has_service; then
    run sh -c '"$@" >/dev/null' - "$build/bin/python3" -I -m lifeled service install --config "$config" --dry-run
    run cp -p "$units"/lifeled*.service "$build/before"
    stopped=yes
    run systemctl stop lifeled.service
    if [ -e "$state" ]; then run cp -p "$state" "$build/before"; fi
fi

old=$(readlink "$current" || true)
if [ -d "$current" ] && [ ! -L "$current" ]; then  # installed by hand
    old=$builds/by-hand-$$
    run mv "$current" "$old"
fi
switched=yes
run ln -sfn "$build" "$current"
run ln -sfn "$current/bin/lifeled" "$command"
if has_service; then run "$current/bin/python3" -I -m lifeled service install --config "$config"; fi
trap - EXIT
run find "$builds" -mindepth 1 -maxdepth 1 ! -path "$build" -exec rm -rf {} +
run rm -rf "$build/source" "$build/before"

if [ ! "$dry_run" ] && ! has_service; then
    if [ ! -e "$config" ] && [ -t 0 ]; then "$command" setup ${display:+--display "$display"}; fi
    [ -e "$config" ] || echo "lifeled is installed. Next: sudo lifeled setup${display:+ --display $display}"
    echo "To check the table, and start it now and at every boot: sudo lifeled doctor && sudo lifeled service install"
fi
