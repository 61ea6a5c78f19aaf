#!/usr/bin/env bash
# Usage: packaging/tree.sh BINARY FOLDER
# Writes to a new FOLDER all that goes under a prefix such as /usr.
set -euo pipefail
umask 022

binary=$1
tree=$2
checkout=$(dirname "${BASH_SOURCE[0]}")/..

install -D "$binary" "$tree/bin/easel"
node "$checkout/packaging/shell-help.js" "$tree/bin/easel" "$tree/share"

# Laid out as in the checkout, so that the pages' links hold.
mkdir -p "$tree/share/doc/easel"
cp --recursive --no-preserve=mode "$checkout"/{README.md,CHANGELOG.md,LICENSE,docs,examples} \
  "$tree/share/doc/easel"
for page in {bench,tests}/README.md; do
  install -D --mode=644 "$checkout/$page" "$tree/share/doc/easel/$page"
done
