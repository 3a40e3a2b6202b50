# What the scripts in this folder share. It is sourced, not run.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 2; }
has() { command -v "$1" >/dev/null 2>&1; }

# Sets UV to a uv that works, fetching one into .tools if there is none.
find_uv() {
    for UV in uv "$ROOT/.tools/bin/uv"; do
        "$UV" --version >/dev/null 2>&1 && return
    done
    has python3 || die "Pitbook needs Python 3.11 or later. Install it, and run this again."
    need pip || die "uv is not installed, and there is no pip to fetch it with."
    say "Fetching uv into .tools."
    PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1 \
        python3 -m pip install --quiet --upgrade --target "$ROOT/.tools" "uv>=0.8" >&2 ||
        die "pip could not fetch uv. Install uv yourself, and run this again."
}

# install_pitbook EXTRAS: this checkout, into .venv, at the pinned versions.
install_pitbook() {
    find_uv
    if ! "$VENV/bin/python" -c "" 2>/dev/null; then
        say "Installing Pitbook into .venv."
        (cd "$ROOT" && "$UV" venv --quiet --clear .venv) || die "Pitbook needs Python 3.11 or later."
    fi
    (cd "$ROOT" && "$UV" pip install --quiet --python .venv -c constraints.txt -e ".$1") ||
        die "The Python packages could not be installed."
}

# Prints the folder that holds PostgreSQL's server programs, which Debian and Homebrew keep off PATH.
postgres_bin() {
    local folder
    for folder in /usr/lib/postgresql/*/bin /usr/pgsql-*/bin {/opt/homebrew,/usr/local}/opt/postgresql*/bin \
        "$(dirname "$(command -v initdb || echo /none/initdb)")"; do
        if [ -x "$folder/initdb" ] && [ -x "$folder/postgres" ]; then
            echo "$folder"
            return
        fi
    done
    return 1
}

has_pip() { python3 -m pip --version >/dev/null 2>&1; }
has_postgresql() { postgres_bin >/dev/null; }
has_redis() { has redis-server || has valkey-server; }
# It gives Chromium on Linux an authority to trust.
has_certutil() { [ "$(uname)" = Darwin ] || has certutil; }
has_age() { has age; }
has_font() { [ "$(uname)" = Darwin ] || [ -n "$(fc-list 'DejaVu Sans' 2>/dev/null)" ]; }
has_emoji() { [ "$(uname)" = Darwin ] || [ -n "$(fc-list 'Noto Color Emoji' 2>/dev/null)" ]; }

has_pango() {
    "$VENV/bin/python" -c 'import ctypes.util, sys; sys.exit(not ctypes.util.find_library("pangoft2-1.0"))'
}

# Playwright's driver needs it, and a minimal system lacks it.
has_libatomic() { "$VENV/bin/playwright" --version >/dev/null 2>&1; }

has_chromium() {
    has chromium-headless-shell || has chromium || has chromium-browser || has google-chrome ||
        has google-chrome-stable ||
        "$VENV/bin/python" -c '
import os, sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    path = playwright.chromium.executable_path
sys.exit(not os.path.exists(path))' 2>/dev/null
}

package_names() {
    case $1:$2 in
        apt-get:pango) echo libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 ;;
        apt-get:font) echo fontconfig fonts-dejavu-core ;;
        apt-get:emoji) echo fonts-noto-color-emoji ;;
        apt-get:libatomic) echo libatomic1 ;;
        apt-get:chromium) echo chromium-headless-shell ;;
        apt-get:redis) echo redis-server ;;
        apt-get:certutil) echo libnss3-tools ;;
        dnf:certutil) echo nss-tools ;;
        dnf:redis) echo valkey ;;
        dnf:font) echo fontconfig dejavu-sans-fonts ;;
        dnf:emoji) echo google-noto-color-emoji-fonts ;;
        dnf:postgresql) echo postgresql-server ;;
        brew:postgresql) echo postgresql@17 ;;
        brew:pip) echo python ;;
        *:pip) echo python3-pip ;;
        *) echo "$2" ;;
    esac
}

# need THING...: installs those that are missing if this user may, and else prints the command.
need() {
    local thing manager missing=() names=() command
    for thing in "$@"; do "has_$thing" || missing+=("$thing"); done
    [ ${#missing[@]} -gt 0 ] || return 0

    for manager in apt-get dnf brew ""; do has "$manager" && break; done
    if [ -z "$manager" ]; then
        say "Missing: ${missing[*]}. Install with this system's package manager."
        return 1
    fi
    for thing in "${missing[@]}"; do names+=("$(package_names "$manager" "$thing")"); done
    case $manager in
        apt-get) command="apt-get update -qq && apt-get install -qq --no-install-recommends ${names[*]}" ;;
        dnf) command="dnf install -y ${names[*]}" ;;
        brew) command="brew install ${names[*]}" ;;
    esac

    local as=(env)
    if [ "$manager" != brew ] && [ "$(id -u)" != 0 ]; then
        as=(sudo -n env)
        if ! sudo -n true 2>/dev/null; then
            say "Missing: ${missing[*]}. To install, run:"
            say "  sudo sh -c '$command'"
            return 1
        fi
    fi
    say "Missing: ${missing[*]}. Installing: $command"
    "${as[@]}" DEBIAN_FRONTEND=noninteractive sh -c "$command" >&2 || {
        say "That failed."
        return 1
    }
}

# Where the system has no Chromium that a test can drive, Playwright fetches its own.
need_chromium() {
    has_chromium && return
    if [ "$(uname)" != Darwin ] && ! grep -qsi ubuntu /etc/os-release; then
        need chromium
        return
    fi
    say "Missing: chromium. Installing Playwright's: .venv/bin/playwright install chromium"
    local libraries=""
    if [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; then libraries=--with-deps; fi
    "$VENV/bin/playwright" install $libraries chromium >&2
}
