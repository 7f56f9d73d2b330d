#!/bin/sh
# layers.sh                fails when a folder includes a later one, any but os calls the system,
#                          or any but cli prints
# layers.sh up-to FOLDER   lists the files of that folder and of all before it
set -eu
order="os base cond manifest pp hlsl slice lift spirv front front/native front/glslang/rewrite front/glslang
    front/external targets prove prove/family specialise compile pipeline store jobs driver check lint explain diff golden import render export
    report cli"

files_of() {
    [ ! -d "src/$1" ] || find "src/$1" -maxdepth 1 -type f | LC_ALL=C sort
}

if [ "${1-}" = up-to ]; then
    for folder in $order; do
        files_of "$folder"
        [ "$folder" != "$2" ] || exit 0
    done
    exit 1
fi

status=0
for folder in $(cd src && find ./* -type d | cut -c3-); do
    printf '%s\n' $order | grep -qx "$folder" && continue
    echo "src/$folder: error: not in the order of folders in $0" >&2
    status=1
done

allowed=shaderperm
for folder in $order; do
    allowed="$allowed|$folder"
    if files_of "$folder" | xargs -r grep -HnE '#include "[^"]*/' |
        grep -vE "#include \"($allowed)/[^/]*\"" >&2; then
        echo "error: $folder may include only the folders before it in $0" >&2
        status=1
    fi
done

# The headers of the system, and those calls to it that the C library's own headers declare.
headers='sys/.*|linux/.*|unistd|fcntl|dirent|dlfcn|signal|poll|spawn|sched|pthread|threads|time|utime|ftw|glob'
headers="$headers|termios|pwd|windows|io|process|direct|csignal|ctime|chrono|thread|filesystem|fstream"
calls='fopen|freopen|fdopen|fileno|dprintf|tmpfile|tmpnam|mkstemp|mkdtemp|realpath|remove|rename|renameat'
calls="$calls|system|popen|exit|_Exit|quick_exit"
if grep -rnE "#include <($headers)(\.h)?>|\"/(proc|dev)/|^[^\"]*[^_[:alnum:].>\"]($calls)\(" src |
    grep -v '^src/os/' >&2; then
    echo "error: only os calls the system; see src/os/os.h" >&2
    status=1
fi

if grep -rnE '(^|[^_[:alnum:]])(printf|puts|perror)\(|, stdout\)|\(stdout' --include='*.c' --include='*.cpp' src |
    grep -v '^src/cli/' | grep -v '"[^"]*printf(' >&2; then
    echo "error: only cli prints" >&2
    status=1
fi
exit $status
