#!/usr/bin/env bash
# Install or upgrade lifeled on Raspberry Pi OS or Debian.
#   sudo hardware/install.sh [--display KIND] [--rgbmatrix FOLDER] [--dry-run] [--uninstall]
# Each version is built beside the running one, and /opt/lifeled is a link to the one in use.
set -euo pipefail
umask 022

source=$(cd "$(dirname "$0")/.." && pwd)
root=${LIFELED_TEST_ROOT:-}  # tests move the system's files under another root
current=$root/opt/lifeled builds=$root/opt/lifeled-builds command=$root/usr/local/bin/lifeled
config=$root/etc/lifeled/lifeled.toml state=$root/var/lib/lifeled/state.json units=$root/etc/systemd/system
cache=$root/var/cache/lifeled reminder=$root/etc/profile.d/lifeled-install.sh
reboot_mark=$root/run/lifeled-needs-reboot  # left by setup
hzeller=https://github.com/hzeller/rpi-rgb-led-matrix hzeller_commit=cf60d08f9b77c7216a51964602f8d9fc6d96d7c7
display='' checkout='' dry_run='' uninstall=''

fail() { echo "install.sh: $1" >&2; exit "${2:-1}"; }
run() { if [ "$dry_run" ]; then echo "Would run: $*"; else echo "+ $*"; "$@"; fi; }
has_service() { [ -e "$units/lifeled.service" ]; }
can_ask() { [ -t 0 ] && [ ! "$dry_run" ]; }
agrees() { local answer; can_ask && read -rp "$1 [Y/n] " answer && [[ ${answer,,} =~ ^(y|yes|)$ ]]; }

need_packages() {
    if [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | grep -cx installed)" != $# ]; then
        run apt-get update
        run env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
    fi
}

ask_display() {
    local choice PS3='Type its number: '
    echo "Which LEDs do you have?"
    select choice in "neopixel: a WS2812B or SK6812 matrix on the Pi's pins" "hub75: RGB panels with a 16-pin ribbon" \
        "max7219: 8x8 modules of one color" "apa102: DotStar or SK9822" "sense-hat: the Sense HAT" \
        "serial: any LEDs behind an Arduino, on USB" "ddp: a WLED controller on the network"; do
        if [ "$choice" ]; then display=${choice%%:*}; return; fi
    done
    fail "no display was chosen; run this again, or give --display KIND." 2
}

# hzeller's library is on no package index. Its wheel is kept, since a small Pi is slow to build it.
install_rgbmatrix() {
    local wheels=$cache/rgbmatrix-${hzeller_commit:0:8}-$python_versions folder=$build/source/rgbmatrix
    # One that the user installed for the whole system may have changes of their own, and stays in use.
    if [ "$checkout" ] || { [ "$needs_rgbmatrix" ] && [ ! -d "$wheels" ] && ! python3 -Ic 'import rgbmatrix' 2>/dev/null; }; then
        need_packages git ca-certificates cmake ninja-build
        if [ "$checkout" ]; then
            run mkdir "$folder"
            run cp -R "$checkout"/{lib,include,bindings,CMakeLists.txt,pyproject.toml,README.md,COPYING} "$folder"
        else  # without the kernels and photographs that lie beside the code
            run git clone --quiet --filter=blob:none --no-checkout "$hzeller" "$folder"
            run git -C "$folder" sparse-checkout set --cone lib include bindings/python
            run git -C "$folder" checkout --quiet "$hzeller_commit"
        fi
        # One compiler at a time, or 512 MB would not do.
        run env CMAKE_BUILD_PARALLEL_LEVEL=1 "$build/bin/python3" -m pip wheel --no-deps -w "$build/wheel" "$folder"
        run mkdir -p "$cache"
        run rm -rf "$cache"/rgbmatrix-*
        run mv "$build/wheel" "$wheels"
    fi
    if [ -d "$wheels" ]; then run "$build/bin/python3" -m pip install --ignore-installed "$wheels"/*.whl; fi
}

# Setup needs somebody at a terminal, so it goes on at their next login.
remind_after_reboot() {
    mkdir -p "${reminder%/*}"
    cat >"$reminder" <<END
# Left by lifeled's install script, which removes it.
if [ -t 0 ] && [ "\$(id -un)" = $(printf %q "${SUDO_USER:-root}") ]; then
    printf 'Carry on installing lifeled? [Y/n] ' && read -r REPLY && case \$REPLY in
        [nN]*) sudo rm -f $(printf %q "$reminder") ;;
        *) sudo $(printf %q "$source/hardware/install.sh")${display:+ --display $display} ;;
    esac
fi
END
}

set_up_and_start() {
    if can_ask && { [ ! -e "$config" ] || agrees "There is a config already. Check it against the LEDs with setup?"; }; then
        "$command" setup ${display:+--display "$display"} || [ -e "$reboot_mark" ] ||
            fail "lifeled is installed, but setup stopped; mend the cause above, and run this again."
    fi
    if [ -e "$reboot_mark" ]; then
        remind_after_reboot
        echo "After a reboot, log in again, and this carries on."
        if agrees "Reboot now?"; then systemctl reboot; fi
    elif [ ! -e "$config" ]; then
        echo "lifeled is installed. Next: sudo lifeled setup${display:+ --display $display}"
    elif agrees "Start the table, now and at every boot?"; then
        "$command" doctor || agrees "Start it all the same?" || fail "mend the faults above, and run this again."
        "$command" service install
    else
        echo "To check the table, and start it now and at every boot: sudo lifeled doctor && sudo lifeled service install"
    fi
}

while [ $# -gt 0 ]; do
    case $1 in
        --display) display=${2:-}; shift; [ "$display" ] || fail "--display needs a kind, such as hub75." 2 ;;
        --display=*) display=${1#*=} ;;
        --rgbmatrix) checkout=${2:-none}; shift ;;
        --rgbmatrix=*) checkout=${1#*=} ;;
        --dry-run) dry_run=yes ;;
        --uninstall) uninstall=yes ;;
        -h | --help) sed -n '2,3s/^# //p' "$0"; exit ;;
        *) fail "there is no option $1; use --display KIND, --rgbmatrix FOLDER, --dry-run or --uninstall." 2 ;;
    esac
    shift
done
if [ "$checkout" ] && ! grep -qs rgbmatrix "$checkout/CMakeLists.txt"; then
    fail "--rgbmatrix needs the top folder of a checkout of $hzeller, as new as commit ${hzeller_commit:0:8}." 2
fi
[ "$dry_run$root" ] || [ "$(id -u)" = 0 ] || fail "this needs root; use sudo, or --dry-run to see what it does."
if [ -e "$current" ] && { [ ! -e "$current/pyvenv.cfg" ] || [ -e "$current/pyproject.toml" ]; }; then
    fail "$current holds something other than an installed lifeled; move it away first."
fi

if [ "$uninstall" ]; then
    if has_service; then run "$current/bin/python3" -I -m lifeled service uninstall; fi
    if [ -L "$command" ]; then run rm "$command"; fi
    run rm -rf "$current" "$builds" "$cache" "$reminder"
    echo "Your settings in /etc/lifeled, and the board and patterns in /var/lib/lifeled, are kept."
    exit
fi

if can_ask; then rm -f "$reminder"; fi
if [ ! "$display" ] && [ ! -e "$config" ] && can_ask; then ask_display; fi
need_packages gcc g++ python3-dev python3-venv python3-numpy python3-pil
wanted=$(cd "$source" && python3 -B -m lifeled.system.extras "$display")
read -r extras needs_rgbmatrix <<<"$wanted"
# hzeller's binding reads Pillow's memory, so a build fits just one version of it.
python_versions=$(python3 -Ic 'import sys, PIL; print(sys.implementation.cache_tag, PIL.__version__, sep="-")' 2>/dev/null || true)

# A first install that stopped for a reboot, or in setup, need not be built again.
stamp=$(find "$source/lifeled" "$source/pyproject.toml" -type f ! -name '*.pyc' -exec sha256sum {} + | LC_ALL=C sort | sha256sum)
stamp="$stamp $wanted $python_versions"
if ! has_service && [ ! "$checkout$dry_run" ] && [ -L "$command" ] && grep -qsxF "$stamp" "$current/stamp"; then
    set_up_and_start
    exit
fi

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
run mkdir "$build/source" "$build/before" "$build/tmp"
run cp -R "$source/lifeled" "$source/pyproject.toml" "$source/README.md" "$build/source"
export TMPDIR=$build/tmp  # /tmp may be memory
# A Pi Zero has no wheel of zeroconf, whose optional compiled parts are slow to build.
run env SKIP_CYTHON=1 "$build/bin/python3" -m pip install --prefer-binary "$build/source[$extras]"
install_rgbmatrix
unset TMPDIR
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
run rm -rf "$build/source" "$build/before" "$build/tmp"

if [ "$dry_run" ]; then exit; fi
echo "$stamp" >"$build/stamp"
exec 9<&-
if has_service; then echo "The table is upgraded, and running."; else set_up_and_start; fi
