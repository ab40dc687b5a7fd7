#!/usr/bin/env bash
# Boots a clean Debian Trixie from a prepared card, and checks the packages on it. It needs root, debootstrap and
# systemd-container, and about eight minutes. The machine has no network but its own loopback.
set -euo pipefail
cd "$(dirname "$0")/../.."
base=${1:-/var/tmp/linx-trixie}
work=$(mktemp -d /var/tmp/linx-trixie.XXXXXX)
root=$work/root
arch=$(dpkg --print-architecture)
cgroup=$(findmnt -nft cgroup2 -o TARGET)/$(basename "$work")

# The dependencies are only downloaded here, so that the packages must pull them in themselves.
if [ ! -e "$base/downloaded" ]; then
  [ -x "$base/usr/bin/systemctl" ] || debootstrap --variant=minbase --include=systemd,systemd-sysv,dbus,curl,procps trixie "$base"
  echo 'APT::Install-Recommends "false";' >"$base/etc/apt/apt.conf.d/90lean"
  chroot "$base" sh -ec '
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y cloud-init
    apt-get install -y --download-only nodejs mpv alsa-utils espeak-ng libspeexdsp1 pulseaudio-utils pulseaudio libasound2-plugins \
      snapserver snapclient ffmpeg'
  touch "$base/downloaded"
fi

finish() {
  [ -z "${machine:-}" ] || { kill "$machine" && wait "$machine"; } || true
  find "$cgroup" -depth -type d -exec rmdir {} + 2>/dev/null || true
  rm -rf "$work"
}
trap finish EXIT
cp -a "$base" "$root"
npm run --silent package -- --out "$root/packages"

# As much of Raspberry Pi OS as its first boot needs, with what Imager would have written.
boot=$root/boot/firmware
mkdir -p "$boot"
touch "$boot"/{config.txt,cmdline.txt,kernel8.img}
printf 'dsmode: local\ninstance_id: rpios-image\n' >"$boot/meta-data"
printf '#cloud-config\nhostname: kitchen\nruncmd:\n  - [touch, /imager-ran]\n' >"$boot/user-data"
printf 'datasource_list: [NoCloud, None]\ndatasource: {NoCloud: {seedfrom: "file:///boot/firmware"}}\nnetwork: {config: disabled}\n' \
  >"$root/etc/cloud/cloud.cfg.d/99_raspberry-pi.cfg"
echo 'policy: enabled' >"$root/etc/cloud/ds-identify.cfg"
echo 'pcm.!default { type null }' >"$root/etc/asound.conf"
printf '\xef\xbb\xbflinx_mic = mock \r\n' >"$boot/linx.env"
npm run --silent card -- "$boot" --language zh --url http://127.0.0.1:8790/mcp --deb "$root"/packages/linx-device_*_arm64.deb
rm "$boot"/linxbox/*.deb
cp "$root"/packages/linx-device_*_"$arch".deb "$boot/linxbox"

mkdir "$cgroup"
(
  echo "$BASHPID" >"$cgroup/cgroup.procs"
  SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 exec systemd-nspawn --register=no --keep-unit --private-network --console=pipe -bD "$root"
) >"$work/console.log" 2>&1 </dev/null &
machine=$!
until init=$(pgrep -x -P "$machine" systemd) && [ -S "/proc/$init/root/run/systemd/private" ]; do
  kill -0 "$machine" || { cat "$work/console.log"; exit 1; }
  sleep 1
done
cp scripts/trixie/checks.sh "$root"
nsenter -a -t "$init" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 bash /checks.sh
