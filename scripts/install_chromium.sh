#!/bin/sh
# Gets the browser tests a Chromium, if they would find none. Run from the top of the checkout.
set -eu

# The headless shell opens no windows of its own, and takes far less time for each test.
shell=chromium-headless-shell

if [ -n "${VICINAGE_CHROMIUM:-}" ] || command -v $shell || command -v chromium ||
    command -v chromium-browser; then
    exit 0
fi

# Debian's own packages, unpacked under .tools: this brings the libraries too, without root.
unpack_from_debian() {
    tools=$PWD/.tools
    apt=$tools/apt
    mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$tools/bin"
    set -- -qq -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o Debug::NoLocking=1
    apt-get "$@" update
    apt-get "$@" install --yes --download-only --no-install-recommends $shell fonts-liberation
    for package in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$package" "$tools/chromium"
    done
    rm -r "$apt"
    cat >"$tools/chromium/fonts.conf" <<FONTS
<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <dir>/usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
FONTS
    cat >"$tools/bin/$shell" <<'LAUNCHER'
#!/bin/sh
root=$(dirname "$0")/../chromium
libraries=lib/$(uname -m)-linux-gnu
export LD_LIBRARY_PATH="$root/$libraries:$root/usr/$libraries:$root/usr/$libraries/pulseaudio"
export FONTCONFIG_FILE="$(realpath "$root/fonts.conf")"
exec "$root/usr/lib/chromium/chromium-headless-shell" "$@"
LAUNCHER
    chmod +x "$tools/bin/$shell"
}

if ! grep -qsx 'ID=debian' /etc/os-release; then
    # Ubuntu's Chromium is a snap, which does not run in a container.
    if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
        playwright install-deps chromium
    fi
    playwright install chromium
elif [ "$(id -u)" = 0 ]; then
    apt-get -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends \
        $shell fonts-liberation
else
    unpack_from_debian
fi
