#!/usr/bin/env bash
# Usage: packaging/install.sh BINARY PREFIX
# Installs Easel under PREFIX, through sudo where the caller may not write there.
set -euo pipefail
umask 022

binary=$1
prefix=$(realpath --canonicalize-missing -- "$2")

tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
"$(dirname "${BASH_SOURCE[0]}")/tree.sh" "$binary" "$tree"

as_owner=()
if ((EUID != 0)) && ! { mkdir -p "$prefix" 2>/dev/null && [[ -w $prefix ]]; }; then
  as_owner=(sudo)
fi

"${as_owner[@]}" rm -rf "$prefix/share/doc/easel"
# File by file, since a prefix's folders may be links. `install` replaces a running program too.
find "$tree" -type f -printf '%m %P\n' | while read -r mode file; do
  "${as_owner[@]}" install -D --mode="$mode" "$tree/$file" "$prefix/$file"
done

echo "Installed $prefix/bin/easel. Start it with: easel serve"
[[ :$PATH: == *":$prefix/bin:"* ]] || echo "First add $prefix/bin to your PATH."
