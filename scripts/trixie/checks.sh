#!/usr/bin/env bash
# Runs inside the machine that run.sh boots.
set -euo pipefail
trap 'echo "FAILED at line $LINENO"; tail -n 5 /boot/firmware/linxbox/install.log; journalctl --no-pager -n 20 -u "linx-*" -u cloud-final' ERR
export DEBIAN_FRONTEND=noninteractive
arch=$(dpkg --print-architecture)

within() { timeout "$1" bash -c "until $2; do sleep 1; done" >/dev/null 2>&1; }
pid_of() { systemctl show --value -p MainPID "$1"; }
field() { node -p "JSON.parse(fs.readFileSync(0, 'utf8')).$1"; }
api() { curl -fsS -H "Authorization: Bearer $key" "http://127.0.0.1:8790/v1$1" ${2:+-d "$2"}; }
is_back() { within "$3" "[ \$(systemctl show --value -p MainPID $1) != $2 ] && systemctl is-active $1"; }
plays() {
  linx-device wait link.up >/dev/null
  linx-device ask 播放夜上海 >/dev/null
  linx-device wait play.started --where title=夜上海 >/dev/null
}
# A copy of a package with a higher version, after this command has run in its files.
repack() {
  rm -rf /tmp/repack
  dpkg-deb -R /packages/"$1"_*_"$arch".deb /tmp/repack
  sed -i "s/^Version: .*/Version: $2/" /tmp/repack/DEBIAN/control
  (cd "/tmp/repack/usr/lib/$1" && eval "$3")
  dpkg-deb -Znone -b /tmp/repack "$4" >/dev/null
}

echo '== The first boot installs the speaker, and keeps what Imager wrote'
within 600 'grep -q "It is installed" /boot/firmware/linxbox/install.log && systemctl is-active linx-device'
[ -e /imager-ran ]
apt-get install -y -qq /packages/linx-platform_*.deb >/dev/null
for unit in linx-device linx-platform; do
  systemd-analyze verify --recursive-errors=no "$unit.service"
  systemd-analyze security --threshold=30 "$unit" | tail -n 1
done

echo '== It says a code, pairs, plays through mpv, and loads its models'
code=$(linx-device wait pairing.code --timeout 60 | field code)
linx-device wait speech.ended --where reason=finished --where text=请在控制台里输入。 >/dev/null
key=$(linx-platform user add ann --json | field token)
agent=$(api /agents '{"name": "Home", "builtins": true}' | field data.id)
api /pairings/claim "{\"code\": \"$code\", \"agent_id\": \"$agent\"}" >/dev/null
plays
linx-device listen
linx-device wait wake.ready --timeout 60 >/dev/null
linx-device doctor || true

echo '== It cancels echo with a PulseAudio of its own. Another one stands in for the sound card'
apt-get install -y -qq pulseaudio libasound2-plugins >/dev/null
systemd-run -q -u card -E HOME=/root pulseaudio -n --exit-idle-time=-1 --disable-shm=yes -L module-null-sink \
  -L 'module-native-protocol-unix auth-anonymous=1 socket=/run/card'
within 20 '[ -S /run/card ]'
echo 'pcm.card { type pulse server "unix:/run/card" }' >>/etc/asound.conf
cp /boot/firmware/linx.env /tmp/linx.env
sed -i 's/linx_mic = mock/LINX_MIC=card\nLINX_SPEAKER=card/' /boot/firmware/linx.env
systemctl restart linx-device
linx-device wait mic.up --timeout 60 >/dev/null
within 20 'pgrep -u linx-device -x pulseaudio'
plays
within 60 'linx-device doctor | grep "own sound is taken out"'

echo "== It plays a group's music through Snapcast"
apt-get install -y -qq --no-install-recommends snapserver snapclient ffmpeg >/dev/null
systemctl disable -q --now snapserver snapclient
member=$(api /devices | field 'data.devices[0].device_id')
group=$(api /groups "{\"name\": \"All\", \"device_ids\": [\"$member\"]}" | field data.id)
linx-device ask 停止 >/dev/null
api "/groups/$group/play" '{"filter": {}}' | grep -q '"playing":\["'
within 20 'pgrep -u linx-device -x snapclient'
sleep 5
[ "$(timeout 3 parec -s unix:/run/card -d null.monitor --latency-msec=100 | tr -d '\0' | wc -c)" -gt 100000 ]
linx-device ask 停止 >/dev/null
within 20 '! pgrep -x snapserver && ! pgrep -x snapclient'
cp /tmp/linx.env /boot/firmware/linx.env
systemctl restart linx-device
systemctl stop card

echo '== kill -9'
for unit in linx-device linx-platform; do
  pid=$(pid_of $unit)
  kill -9 "$pid"
  is_back $unit "$pid" 30
done
plays

echo '== A hung platform is restarted, and the speaker outlasts that outage. Then a hung speaker'
speaker=$(pid_of linx-device)
for unit in linx-platform linx-device; do
  [ "$(pid_of linx-device)" = "$speaker" ]
  pid=$(pid_of $unit)
  kill -STOP "$pid"
  is_back $unit "$pid" 120
done
plays

echo '== A broken upgrade, which also spoils the data, goes back'
repack linx-platform 98 'echo "(await import(\"fs\")).writeFileSync(process.env.HOME + \"/linxbox.db\", \"x\"); process.exit(1)" >dist/linx-platform.js' /tmp/broken.deb
apt-get install -y -qq /tmp/broken.deb 2>&1 | grep 'version before runs again'
within 30 'curl -f http://127.0.0.1:8790/healthz'
plays

echo '== A newer package on the boot partition is installed, and the pairing stays'
repack linx-device 99 'touch newer' /boot/firmware/linxbox/linx-device_99.deb
systemctl restart linx-install
within 180 '! systemctl is-active linx-install'
[ -e /usr/lib/linx-device/newer ]
plays

echo '== Backup and restore, as the service'
backup=$(linx-platform backup)
systemctl stop linx-platform
linx-platform restore "$backup"
systemctl start linx-platform
plays

echo '== They go away cleanly'
apt-get purge -y -qq linx-device linx-platform >/dev/null
left=$(getent passwd linx-device linx-platform; find /etc /usr /var/lib /var/cache \( -name 'linx-*' -o -name linxbox \) 2>/dev/null) || true
[ -z "$left" ] || { echo "$left"; false; }
echo 'All passed.'
