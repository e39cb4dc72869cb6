#!/usr/bin/env bash
# Builds Tokenry for 64-bit Arm, and runs pytest on that build under emulation, with these arguments.
# It needs Debian or a relative, with the packages qemu-user and gcc-aarch64-linux-gnu. Arm's Python
# comes from the same package sources, and is unpacked in build/arm, as is everything else.
set -euo pipefail
cd "$(dirname "$0")/.."
arm=$PWD/build/arm

if [ ! -e "$arm/ready" ]; then
  mkdir -p "$arm"/apt/{lists,archives}/partial
  touch "$arm/apt/status"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$arm/apt"
    -o Dir::State::status="$arm/apt/status" -o Dir::Cache="$arm/apt" -o APT::Sandbox::User=root)
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends python3 libpython3-dev libstdc++6
  for package in "$arm"/apt/archives/*.deb; do dpkg --extract "$package" "$arm/root"; done

  # With `-0`, the script is `sys.executable`, so the programs that tests start are emulated too.
  cat > "$arm/python" <<SCRIPT
#!/bin/sh
export PYTHONHOME="$arm/root/usr" PYTHONPATH="$arm/lib:$arm/packages\${PYTHONPATH:+:\$PYTHONPATH}"
exec qemu-aarch64 -L "$arm/root" -0 "$arm/python" "$arm/root/usr/bin/python3" "\$@"
SCRIPT
  chmod +x "$arm/python"
  version=$("$arm/python" -c 'import sysconfig; print(sysconfig.get_python_version())')
  "$PYTHON" -m pip install --quiet --target "$arm/packages" --python-version "$version" \
    --only-binary :all: --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    --group build --group emulated --requirement <("$PYTHON" -m tools.dependencies)
  touch "$arm/ready"
fi

headers=$(echo "$arm"/root/usr/include/python3*)
CC=aarch64-linux-gnu-gcc CPPFLAGS="-I$headers -idirafter $arm/root/usr/include" \
  "$arm/python" setup.py --quiet build --build-lib "$arm/lib"
exec "$arm/python" -m pytest "$@"
