#!/usr/bin/env bash
# Usage: packaging/deb.sh BINARY FOLDER
# Builds the Debian package into FOLDER, and prints its path.
set -euo pipefail
umask 022

binary=$1
mkdir -p "$2"
folder=$(realpath "$2")
packaging=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sources=$work/easel
"$packaging/tree.sh" "$binary" "$sources/usr"
cp --recursive "$packaging/debian" "$sources"
node "$packaging/licences.js" >"$sources/debian/copyright"

# The commit's time is in the version, so that apt sees a later commit as an upgrade.
time=${SOURCE_DATE_EPOCH:-$(git -C "$packaging" log -1 --format=%ct 2>/dev/null || date +%s)}
release=$("$binary" --version)
version=${release#easel }+$(date --utc --date="@$time" +%Y%m%d%H%M%S)
cat >"$sources/debian/changelog" <<CHANGELOG
easel ($version) unstable; urgency=medium

  * Built by ./dev package.

 -- $(sed -n 's/^Maintainer: //p' "$packaging/debian/control")  $(date --utc --rfc-email --date="@$time")
CHANGELOG

if ! make --directory="$sources" --file=debian/rules binary &>"$work/log"; then
  cat "$work/log" >&2
  exit 1
fi
rm -f "$folder"/easel_*.deb
mv "$work"/easel_*.deb "$folder"
echo "$folder"/easel_*.deb
