#!/bin/sh
# run.sh BUILD [WORD...]: tests/run.py on BUILD/windows/shaderperm.exe, in a Wine prefix of its own.
set -eu
build=$1
shift
here=$(cd "$(dirname "$0")" && pwd)
export WINEPREFIX="$build/windows/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
# Tests find their own tools beside the program.
cp "$here/shaderperm" "$build/under-wine"
export SHADERPERM="$build/under-wine" SHADERPERM_BUILD="$build" SHADERPERM_EXE="$build/windows/shaderperm.exe"
export SHADERPERM_WINE=/usr/lib/wine/wine64

# A server that stays saves a second on each start. Its own programs must not hold a test's pipes.
mkdir -p "$WINEPREFIX"
/usr/lib/wine/wineserver -p
trap '/usr/lib/wine/wineserver -k' EXIT
"$SHADERPERM_WINE" wineboot >/dev/null 2>&1 </dev/null
python3 "$here/../run.py" "$@"
