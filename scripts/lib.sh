# What the scripts in this folder share. It is sourced, not run.

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 2; }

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
