#!/usr/bin/env bash
# Runs a command beside a PostgreSQL server of its own, which listens on loopback only and is removed afterwards.
# The command finds it in TEST_POSTGRES_URL.
set -euo pipefail

# Debian keeps the server's programs off the path.
for bin in /usr/lib/postgresql/*/bin; do PATH="$bin:$PATH"; done

folder=$(mktemp -d)
as_owner() { (cd "$folder" && if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$@"; else "$@"; fi); }
trap 'as_owner pg_ctl -D data -m immediate stop >/dev/null || true; rm -rf "$folder"' EXIT

password=$(node -p 'crypto.randomUUID()')
port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => s.close(console.log(`${s.address().port}`)))')
echo "$password" >"$folder/password"
# The server refuses to run as root.
if [ "$(id -u)" = 0 ]; then chown -R postgres "$folder"; fi

as_owner initdb -D data -U test --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync >/dev/null
as_owner pg_ctl -D data -l log -w -o "-h 127.0.0.1 -p $port -k '' -F" start >/dev/null
TEST_POSTGRES_URL="postgresql://test:$password@127.0.0.1:$port/postgres" "$@"
