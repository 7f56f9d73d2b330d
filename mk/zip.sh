#!/bin/sh
# zip.sh WINDOWS_BUILD ARCHIVE: what install.sh installs, for Windows. SP_PROGRAM is the Linux program.
set -eu
name=$(basename "$2" .zip)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/$name

SP_ROOT=$root mk/install.sh install
rm -r "$root/bin/shaderperm" "$root/share/man" "$root/share/zsh"
cp "$1/shaderperm.exe" "$root/bin"
cp README.md "$root/share/doc/shaderperm"
cp -r "$1/libraries/licences" "$root/share/doc/shaderperm"
rm -f "$2"
cd "$scratch"
zip -qr "$2" "$name"
echo "$2"
