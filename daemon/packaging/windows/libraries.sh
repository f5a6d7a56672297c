#!/usr/bin/env bash
# usage: libraries.sh FOLDER
# Builds Picket's libraries for Windows, as static archives, from this Debian release's source
# packages. FOLDER gets include/, lib/ and licences/. A library that is there already is kept.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
prefix=$(realpath -m "$1")
host=x86_64-w64-mingw32
sockets_max=4096 # as in lib/base/windows/CMakeLists.txt
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
mkdir -p "$prefix"/{include,lib/pkgconfig,licences,apt/lists/partial,logs}

# apt with lists of its own, so that the machine's are left alone.
apt_sources() {
    apt-get -qq -o Dir::Etc::SourceList="$prefix/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$prefix/apt/lists" -o Dir::Cache="$prefix/apt" "$@"
}

# with_cmake OPTION...
with_cmake() {
    cmake -S . -B out -G Ninja --toolchain "$here/toolchain.cmake" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O1 -DNDEBUG' -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
}

# describe NAME FLAGS LIBRARIES: its pkg-config file.
describe() {
    printf 'Name: %s\nDescription:\nVersion: 999\nCflags: -I%s %s\nLibs: -L%s %s\n' \
        "$1" "$prefix/include" "$2" "$prefix/lib" "$3" >"$PKG_CONFIG_LIBDIR/$1.pc"
}

# archive NAME FILE...: compiles the files, with $flags, into libNAME.a.
archive() {
    printf '%s\n' "${@:2}" | xargs -n 1 -P "$(nproc)" "$host-gcc-posix" -O2 "${flags[@]}" -c
    "$host-ar" rcs "$prefix/lib/lib$1.a" ./*.o
}

build_libuv1() {
    with_cmake
    ninja -C out uv_a
    cp out/libuv*.a "$prefix/lib/libuv.a"
    cp -r include/* "$prefix/include"
    describe libuv '' '-luv -lws2_32 -lpsapi -liphlpapi -luserenv -ldbghelp -lole32'
}

build_libyaml() {
    with_cmake -DCMAKE_C_FLAGS=-DYAML_DECLARE_STATIC
    ninja -C out install
}

build_yajl() {
    with_cmake
    cp -r out/yajl-*/include/yajl "$prefix/include"
    flags=(-I"$prefix/include")
    archive yajl src/*.c
}

build_libcsv() {
    archive csv libcsv.c
    cp csv.h "$prefix/include"
}

build_libzstd() {
    flags=(-DZSTD_DISABLE_ASM)
    archive zstd lib/{common,compress,decompress}/*.c
    cp lib/zstd.h lib/zstd_errors.h "$prefix/include"
    describe libzstd '' -lzstd
}

# Only the parts that Picket calls: the whole has 900 files.
build_libunistring() {
    CC=$host-gcc-posix ./configure --host=$host --disable-shared --disable-namespacing --disable-dependency-tracking
    cd lib
    # shellcheck disable=SC2016 # this is make's variable
    printf 'include Makefile\nheaders: $(BUILT_SOURCES)\n' | make -f - headers
    flags=(-DHAVE_CONFIG_H -DNO_XMALLOC -DIN_LIBUNISTRING -I. -I..)
    archive unistring {free,malloc,memcmp2}.c \
        unistr/u8-{check,mb*,next,str{len,mb*},uctomb*,cpy,cmp*}.c uniwidth/{u8-*,width}.c \
        unicase/{u8-{case{cmp,fold,map},ct-casefold},to*,cased,ignorable,special-casing,empty-*}.c \
        uninorm/{u8-normalize,decompos*,compat-*,canonical-*,nfd}.c unictype/{combiningclass,pr_soft_dotted}.c
    cp -r uni{str,width,case,norm,types,ctype}.h unistring "$prefix/include"
}

build_sqlite3() {
    mkdir out && cd out
    ../configure --disable-tcl
    make sqlite3.c
    flags=(-O1 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_ENABLE_DBSTAT_VTAB)
    mkdir objects && cd objects
    archive sqlite3 ../sqlite3.c
    cp ../sqlite3.h "$prefix/include"
    describe sqlite3 '' -lsqlite3
}

build_libmicrohttpd() {
    CC=$host-gcc-posix ./configure --host=$host --prefix="$prefix" --disable-shared --disable-https \
        --disable-doc --disable-examples --disable-curl --disable-dauth --disable-postprocessor \
        CPPFLAGS=-DFD_SETSIZE=$sockets_max
    make -C src/microhttpd -j "$(nproc)" install
    cp src/include/microhttpd.h "$prefix/include"
    describe libmicrohttpd '' '-lmicrohttpd -lws2_32'
}

# HTTPS is by Windows's own Schannel, and so by its certificates.
build_curl() {
    with_cmake -DHTTP_ONLY=ON -DCURL_USE_SCHANNEL=ON -DBUILD_CURL_EXE=OFF -DCURL_ZLIB=OFF \
        -DCURL_USE_LIB{SSH2,PSL}=OFF -DUSE_LIBIDN2=OFF -DENABLE_MANUAL=OFF -DBUILD_LIBCURL_DOCS=OFF \
        -DCMAKE_DISABLE_FIND_PACKAGE_Perl=ON
    ninja -C out install
    describe libcurl -DCURL_STATICLIB '-lcurl -lws2_32 -lcrypt32 -lbcrypt -lsecur32'
}

build_pcre2() {
    with_cmake -DPCRE2_BUILD_{TESTS,PCRE2GREP}=OFF
    ninja -C out install
    describe libpcre2-8 -DPCRE2_STATIC -lpcre2-8
}

# Only libglib itself, untranslated. Its build asks for libffi and zlib, which that never calls.
build_glib2.0() {
    describe libffi '' ''
    describe zlib '' -lz
    cp "$here/untranslated.h" "$prefix/include/libintl.h"
    flags=(-DUNTRANSLATED_DEFINITIONS -x c)
    archive intl "$here/untranslated.h"
    meson setup out --cross-file "$here/meson-cross.ini" --default-library static --optimization 1 \
        --wrap-mode nodownload -Ddebug=false -Dnls=disabled -Dtests=false \
        -D{c,cpp}_args="-I$prefix/include" -D{c,cpp}_link_args="-L$prefix/lib"
    ninja -C out glib/libglib-2.0.a
    cp out/glib/libglib-2.0.a "$prefix/lib"
    mkdir -p "$prefix/include/glib/deprecated"
    cp glib/*.h out/glib/*.h "$prefix/include/glib"
    cp glib/deprecated/*.h "$prefix/include/glib/deprecated"
    cp glib/glib.h out/glib/glibconfig.h "$prefix/include"
    describe glib-2.0 '' '-lglib-2.0 -lpcre2-8 -lintl -lws2_32 -lole32 -lwinmm -lshlwapi -luuid'
}

build_geos() {
    # Most of the time would go on the standard headers.
    echo 'target_precompile_headers(geos PRIVATE <algorithm> <array> <cmath> <deque> <iostream> <map>
        <memory> <set> <sstream> <string> <unordered_map> <unordered_set> <vector>)' >>CMakeLists.txt
    with_cmake -DBUILD_GEOSOP=OFF
    ninja -C out install
    describe geos '' '-lgeos_c -lgeos -lstdc++'
}

# build_each PACKAGE...: in turn. Run it in a process of its own.
build_each() {
    for package; do
        [ ! -e "$prefix/licences/$package.txt" ] || continue
        echo "building $package for Windows" >&2
        work=$prefix/work/$package
        rm -rf "$work" && mkdir -p "$work"
        trap 'tail -n 30 "$prefix/logs/$package" >&2' EXIT
        (
            cd "$work"
            apt_sources source --only-source "$package"
            cd ./*/
            find . -type f -exec touch -r debian/changelog {} + # or patched files would rerun automake
            source=$PWD
            flags=()
            "build_$package"
            { dpkg-parsechangelog -l "$source/debian/changelog" | grep -E '^(Source|Version):'
              cat "$source/debian/copyright"; } >"$prefix/licences/$package.txt"
        ) >"$prefix/logs/$package" 2>&1
        trap - EXIT
        rm -r "$work"
    done
}

# The second list spends most of its time on one core, so it runs beside the first. GLib needs PCRE2.
parallel=(libuv1 libzstd pcre2 glib2.0 geos)
serial=(sqlite3 libunistring libmicrohttpd curl libyaml yajl libcsv)
for package in "${parallel[@]}" "${serial[@]}"; do
    [ ! -e "$prefix/licences/$package.txt" ] || continue
    # shellcheck disable=SC2016 # these are apt's variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' \
        'Component: main' | sort -u >"$prefix/apt/sources.list"
    apt_sources update
    break
done
build_each "${parallel[@]}" &
first=$!
build_each "${serial[@]}" &
status=0
wait $! || status=$?
wait $first
[ $status = 0 ]

# These are headers alone, or come built for Windows.
cp -r /usr/include/{msgpack,msgpack.h,xxhash.h} "$prefix/include"
