#!/bin/sh
# windows-libraries.sh FOLDER: builds the libraries for Windows from Debian's source packages, into
# FOLDER/lib and FOLDER/include, with their licences in FOLDER/licences. What is done is not done again.
set -eu
mkdir -p "$1"
root=$(realpath "$1")
host=x86_64-w64-mingw32
cc=$host-gcc-posix
cxx=$host-g++-posix
flags='-O2 -DNDEBUG -ffunction-sections -D__USE_MINGW_ANSI_STDIO=1'
mkdir -p "$root/lib" "$root/include" "$root/licences" "$root/sources" "$root/apt/lists/partial" "$root/apt/parts"

# The machine's own Debian archives, as sources, with lists of our own. So it needs no root.
apt_sources() {
    apt-get -qq -o Dir::Etc::SourceList="$root/apt/sources.list" -o Dir::Etc::SourceParts="$root/apt/parts" \
        -o Dir::State::Lists="$root/apt/lists" -o Dir::Cache="$root/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

fetch() {
    if [ ! -f "$root/apt/updated" ]; then
        # shellcheck disable=SC2016 # apt's own variables
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >"$root/apt/sources.list"
        apt_sources update
        touch "$root/apt/updated"
    fi
    # A mirror may list an update whose source it lacks. The release's own source serves then.
    apt_sources source --download-only "$1" ||
        apt_sources source --download-only "$1/$(. /etc/os-release && echo "$VERSION_CODENAME")"
    dpkg-source -q --no-check -x ./*.dsc tree
    cp tree/debian/copyright "$root/licences/$1.txt"
}

# archive NAME FLAGS FILE...
archive() {
    name=$1 own=$2
    shift 2
    # shellcheck disable=SC2086 # lists of words
    printf '%s\n' "$@" | xargs -P "$(nproc)" -n 4 $cc $flags $own -c
    $host-ar rcs "$root/lib/lib$name.a" ./*.o
}

# with_cmake TARGETS OPTION...
with_cmake() {
    targets=$1
    shift
    cmake -S . -B made -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$cc -DCMAKE_CXX_COMPILER=$cxx \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" -DBUILD_SHARED_LIBS=OFF "$@"
    # shellcheck disable=SC2086 # a list of words
    ninja -C made -j "$(nproc)" $targets
    find made -name 'lib*.a' -exec cp {} "$root/lib" \;
}

build() {
    case $1 in
    cjson) archive cjson -DCJSON_HIDE_SYMBOLS cJSON.c ;;
    xxhash) archive xxhash '' xxhash.c ;;
    libzstd) archive zstd -DXXH_NAMESPACE=ZSTD_ lib/common/*.c lib/compress/*.c ;;
    zlib) archive z '' adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c ;;
    libpng1.6)
        cp scripts/pnglibconf.h.prebuilt pnglibconf.h
        # shellcheck disable=SC2046 # a list of files
        archive png16 "-I$root/sources/zlib/tree" $(ls png*.c | grep -v pngtest)
        ;;
    libstb)
        for part in image truetype; do
            printf '#define STB_%s_IMPLEMENTATION\n#include "stb_%s.h"\n' "$(echo $part | tr a-z A-Z)" $part >"$part-part.c"
        done
        archive stb '' ./*-part.c
        ;;
    # mingw's thread-local variables call malloc. Only one thread of the program allocates.
    mimalloc) archive mimalloc '-Iinclude -D__thread= -DMI_USE_RTLGENRANDOM' src/static.c ;;
    mxml)
        ./configure --host=$host CC=$cc --disable-shared --disable-threads
        archive mxml -I. mxml-*.c
        ;;
    nettle)
        ./configure --host=$host CC=$cc --disable-shared --disable-assembler --disable-public-key --disable-fat
        archive nettle '-I. -DHAVE_CONFIG_H' sha256.c sha256-compress.c write-be32.c base64-encode.c
        ;;
    spirv-cross)
        with_cmake spirv-cross-c -DSPIRV_CROSS_CLI=OFF -DSPIRV_CROSS_ENABLE_TESTS=OFF -DSPIRV_CROSS_ENABLE_HLSL=OFF \
            -DSPIRV_CROSS_ENABLE_CPP=OFF -DSPIRV_CROSS_ENABLE_REFLECT=OFF -DSPIRV_CROSS_ENABLE_UTIL=OFF
        ;;
    glslang)
        with_cmake 'glslang SPIRV glslang-default-resource-limits' -DENABLE_OPT=OFF -DENABLE_SPVREMAPPER=OFF -DBUILD_TESTING=OFF \
            -DENABLE_CTEST=OFF -DENABLE_PCH=OFF
        ;;
    spirv-tools)
        mkdir -p headers/include && ln -s /usr/include/spirv headers/include/spirv
        with_cmake SPIRV-Tools-opt -DSPIRV-Headers_SOURCE_DIR="$PWD/headers" -DSPIRV_SKIP_TESTS=ON \
            -DSPIRV_SKIP_EXECUTABLES=ON -DSPIRV_WERROR=OFF
        ;;
    esac
}

if [ $# -gt 1 ]; then
    cd "$root/sources/$2"
    fetch "$2"
    cd tree
    build "$2"
    exit
fi

for package in cjson xxhash libzstd zlib libpng1.6 libstb mimalloc mxml nettle spirv-cross glslang spirv-tools; do
    [ ! -f "$root/sources/$package.done" ] || continue
    echo "  LIB   $package"
    rm -rf "$root/sources/$package"
    mkdir "$root/sources/$package"
    "$0" "$root" "$package" >"$root/sources/$package.log" 2>&1 || {
        tail -30 "$root/sources/$package.log" >&2
        exit 1
    }
    touch "$root/sources/$package.done"
done

# The headers are those of the Linux build, which are the same releases, and hold nothing of the system's.
for header in cjson dtl glslang mxml.h nettle png.h pngconf.h pnglibconf.h spirv spirv-tools spirv_cross stb vk_video vulkan \
    xxhash.h zconf.h zlib.h zstd.h; do
    ln -sfn "/usr/include/$header" "$root/include/$header"
done
for package in libdtl-dev libvulkan-dev spirv-headers fonts-dejavu-core mingw-w64-common gcc-mingw-w64-base; do
    [ ! -f "/usr/share/doc/$package/copyright" ] || cp "/usr/share/doc/$package/copyright" "$root/licences/$package.txt"
done
