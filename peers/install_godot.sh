#!/usr/bin/env bash
# Unpacks Debian unstable's Godot 4 release template and its libraries into OUTPUT_DIRECTORY, and prints the path of
# the executable. It uses the Debian mirror that apt is configured with, and does not modify the system's apt state.
# Requires Debian on x86-64, patchelf, and a prior `apt-get update`.
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 1
}

[ $# -eq 1 ] || fail "usage: $0 OUTPUT_DIRECTORY"
command -v patchelf >/dev/null || fail "patchelf is not on PATH: run apt-get install patchelf"
# shellcheck disable=SC2016  # apt expands $(REPO_URI)
mirror=$(apt-get indextargets --format '$(REPO_URI)' | grep '/debian/$' | sed -n 1p) ||
  fail "apt lists no Debian mirror: run apt-get update"

mkdir -p "$1"
output_directory=$(realpath "$1")
apt_directory=$(mktemp -d)
trap 'rm -rf "$apt_directory"' EXIT
chmod 755 "$apt_directory" # apt downloads as an unprivileged user
mkdir -p "$apt_directory/lists/partial" "$apt_directory/cache/archives/partial"
touch "$apt_directory/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$apt_directory/sources.list"
apt_options=(
  -qq
  -o Dir::Etc::sourcelist="$apt_directory/sources.list"
  -o Dir::Etc::sourceparts=-
  -o Dir::State::lists="$apt_directory/lists"
  -o Dir::State::status="$apt_directory/status"
  -o Dir::Cache="$apt_directory/cache"
)
apt-get "${apt_options[@]}" update >&2
apt-get "${apt_options[@]}" install -y --download-only --no-install-recommends godot godot-template-release >&2
for package in "$apt_directory"/cache/archives/*.deb; do
  dpkg-deb -x "$package" "$output_directory"
done

# Link against the unpacked libraries, whose glibc is newer than the system's.
libraries=$output_directory/usr/lib/x86_64-linux-gnu
executable=$output_directory/usr/bin/godot-template-release
patchelf --remove-rpath "$libraries/libpulse.so.0"
patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" \
  --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$executable"
echo "$executable"
