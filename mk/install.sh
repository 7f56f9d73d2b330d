#!/bin/sh
# install.sh install|uninstall: puts SP_PROGRAM and its files under SP_ROOT, or takes them away.
set -eu
action=$1
umask 022

# put PLACE COMMAND...: the file at PLACE holds what COMMAND prints.
put() {
    place=$SP_ROOT/$1
    shift
    rm -f -- "$place"
    [ "$action" = install ] || return 0
    mkdir -p -- "$(dirname -- "$place")"
    "$@" >"$place"
}

# put_tree FOLDER PLACE
put_tree() {
    (cd "$1" && find . -type f) | while IFS= read -r file; do
        put "$2/$file" cat "$1/$file"
    done
}

put bin/shaderperm cat "$SP_PROGRAM"
put include/shaderperm/pack.h cat include/shaderperm/pack.h
put share/man/man1/shaderperm.1 mk/man.sh "$SP_PROGRAM" man man/shaderperm.1
put share/man/man5/shaderperm-manifest.5 cat man/shaderperm-manifest.5
put share/bash-completion/completions/shaderperm "$SP_PROGRAM" completion bash
put "share/zsh/${SP_ZSH_FOLDER:-site-functions}/_shaderperm" "$SP_PROGRAM" completion zsh
put share/shaderperm/completion.ps1 "$SP_PROGRAM" completion powershell
put share/shaderperm/manifest.schema.json cat share/manifest.schema.json
put share/cmake/shaderperm/shaderpermConfig.cmake cat share/cmake/shaderpermConfig.cmake
put share/cmake/shaderperm/shaderpermConfigVersion.cmake \
    sed "s/@VERSION@/$SP_VERSION/" share/cmake/shaderpermConfigVersion.cmake.in
put_tree shaderlib share/shaderperm/shaderlib
put_tree permutations share/shaderperm/permutations
put_tree docs share/doc/shaderperm

if [ "$action" = install ]; then
    chmod 755 -- "$SP_ROOT/bin/shaderperm"
    exit
fi
for folder in include/shaderperm share/shaderperm share/cmake/shaderperm share/doc/shaderperm; do
    [ ! -d "$SP_ROOT/$folder" ] || find "$SP_ROOT/$folder" -type d -empty -delete
done
