#!/usr/bin/env bash
# Builds the extension for Windows. usage: build-windows.sh [FOLDER], default build
set -euo pipefail
root=$(realpath "$(dirname "$0")/../../..")
out=$(realpath -m "${1:-$root/build}")
mkdir -p "$out"
cd "$root"

# msgpack-c's headers suit any target, but the folder that holds them has Linux's C library too.
headers=$(mktemp -d)
trap 'rm -r "$headers"' EXIT
ln -s /usr/include/msgpack "$headers/"

version=$(sed -n 's/^project(picket VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
x86_64-w64-mingw32-gcc -shared -static -s -O2 -Wall -Wextra -D_GNU_SOURCE -DPICKET_VERSION="\"$version\"" \
    -I. -Ilib/include -isystem "$headers" \
    proto/clients/{arma3,c}/*.c lib/codec/{pack,unpack}.c lib/base/{arena,buffer,memory,value}.c \
    -lws2_32 -lsecur32 -lcrypt32 -lpthread -o "$out/picket_x64.dll"
