#!/usr/bin/env bash
# usage: build.sh FOLDER
# Builds the Debian package in FOLDER, with Debian's paths and hardening, and prints its path.
set -euo pipefail
top=$(realpath "$(dirname "$0")/../../..")
folder=$(realpath -m "$1")
umask 022
cd "$top"
eval "$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)"

CFLAGS="$CPPFLAGS $CFLAGS" cmake -S . -B "$folder" -G Ninja --log-level=WARNING \
    -DCMAKE_INSTALL_PREFIX=/usr -DPICKET_ZSH_FUNCTIONS=share/zsh/vendor-completions >&2
cmake --build "$folder" >&2
rm -f "$folder"/picket_*.deb
(cd "$folder" && cpack >&2)
ls "$folder"/picket_*.deb
