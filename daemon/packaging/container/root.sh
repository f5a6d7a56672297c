#!/usr/bin/env bash
# usage: root.sh PROGRAM FOLDER
# Fills a new FOLDER with all that the image holds: the program, the libraries that it loads with
# their licences, time zones, certificate authorities and the sample zones.
set -euo pipefail
top=$(realpath "$(dirname "$0")/../../..")
program=$1 root=$2
umask 022
rm -rf "$root"
mkdir -p "$root"/{etc/picket,tmp,usr/bin,var/empty}
chmod 1777 "$root/tmp"
strip -o "$root/usr/bin/picket" "$program"
cp "$top"/conf/{picket,zones}.yaml "$root/etc/picket"
echo 'picket:x:65532:65532::/data:' >"$root/etc/passwd"
echo 'picket:x:65532:' >"$root/etc/group"

mapfile -t libraries < <(ldd "$program" | grep -o '/[^ ]*')
mapfile -t licences < <(realpath "${libraries[@]}" | sed 's|^/usr||; s|^|*|' | xargs dpkg-query -S |
    sed -n 's|^\([^: ]*\):.*|/usr/share/doc/\1/copyright|p' | sort -u)
cp -L --parents "${libraries[@]}" "${licences[@]}" /etc/ssl/certs/ca-certificates.crt \
    /usr/share/doc/{ca-certificates,libjs-leaflet,tzdata}/copyright "$root"
cp -a --parents /usr/share/zoneinfo /usr/share/common-licenses "$root"
rm -rf "$root"/usr/share/zoneinfo/{right,posix,localtime}
