#!/usr/bin/env bash
# usage: build.sh FOLDER
# Cross-builds the Windows zip in FOLDER, and prints its path. The libraries take several minutes,
# so they are kept for the next time, in ~/.cache/picket.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
top=$(realpath "$here/../../..")
folder=$(realpath -m "$1")
cd "$top"

recipe=$(cat "$here"/{libraries.sh,toolchain.cmake,meson-cross.ini,untranslated.h} /etc/debian_version | sha256sum)
libraries=${XDG_CACHE_HOME:-$HOME/.cache}/picket/windows-${recipe:0:12}
"$here/libraries.sh" "$libraries"
[ "$(cat "$folder/libraries" 2>/dev/null)" = "$libraries" ] || rm -f "$folder/CMakeCache.txt"
PKG_CONFIG_LIBDIR=$libraries/lib/pkgconfig cmake -S . -B "$folder" -G Ninja --log-level=WARNING \
    --toolchain "$here/toolchain.cmake" -DCMAKE_PREFIX_PATH="$libraries" \
    -DCMAKE_C_FLAGS_RELWITHDEBINFO=-O2 -DPICKET_LEAFLET=/usr/share/javascript/leaflet >&2
echo "$libraries" >"$folder/libraries"
PKG_CONFIG_LIBDIR=$libraries/lib/pkgconfig cmake --build "$folder" --target picket >&2

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$folder/CMakeCache.txt")
out=$folder/zip/picket
rm -rf "$folder/zip" "$folder"/picket-*.zip
mkdir -p "$out"/{licences,zoneinfo}
x86_64-w64-mingw32-strip -o "$out/picket.exe" "$folder/picket.exe"
proto/clients/arma3/build-windows.sh "$out" >&2
cp -r README.md docs conf "$out"
tar c --exclude __pycache__ --exclude build --exclude '*.egg-info' proto/clients | tar x -C "$out"
tar c -h --hard-dereference -C /usr/share/zoneinfo --exclude={./right,./posix,./localtime} . | tar x -C "$out/zoneinfo"
cp "$libraries"/licences/* /usr/share/common-licenses/{GPL,LGPL}-{2*,3} "$out/licences"
for package in libjs-leaflet libxxhash-dev libz-mingw-w64-dev tzdata mingw-w64-common \
    gcc-mingw-w64-base "$(dpkg-query -S /usr/include/msgpack/pack.h | cut -d: -f1)"; do
    cp "/usr/share/doc/$package/copyright" "$out/licences/$package.txt"
done
(cd "$folder/zip" && zip -qr9 "../picket-$version-windows-x64.zip" picket)
ls "$folder"/picket-*.zip
