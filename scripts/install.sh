# shellcheck shell=bash
# Installs what a command needs and the machine lacks. Sourced by ./dev, in the checkout's root.

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

apt_lock_wait_seconds=300

fail() {
  echo "dev: $*" >&2
  exit 1
}

has_program() {
  command -v "$1" >/dev/null
}

has_package() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo "$@"
  fi
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes \
    --option "DPkg::Lock::Timeout=$apt_lock_wait_seconds" "$@"
}

# Debian starts and enables a server as it installs it, but the tests start their own. A service
# that the machine already had is left alone.
install_without_services() {
  local package absent=() status=0
  for package in "${!package_services[@]}"; do
    has_package "$package" || absent+=("$package")
  done
  apt_get install --no-install-recommends "$@" || status=$?
  for package in "${absent[@]}"; do
    if has_package "$package" && [[ -d /run/systemd/system ]]; then
      echo "dev: turning off the new ${package_services[$package]} service"
      as_root systemctl disable --now "${package_services[$package]}"
    fi
  done
  return "$status"
}

install_packages() {
  if ! has_program apt-get; then
    echo "dev: this system has no apt. Install its equivalents of these Debian 12 packages:"
    printf '  %s\n' "$@"
    echo "dev: going on with what is installed."
    return
  fi

  local package missing=()
  for package in "$@"; do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)) && ! has_program sudo; then
    fail "sudo is missing. As root, run: apt-get install --no-install-recommends ${missing[*]}"
  fi
  echo "dev: installing ${missing[*]}"
  # One unreachable source fails the update, though the others may hold all that is needed.
  apt_get update || echo "dev: apt-get update failed; trying the package lists at hand."
  install_without_services "${missing[@]}"
}

install_node_modules() {
  # npm writes this file last, so an interrupted install counts as none.
  local installed=node_modules/.package-lock.json
  if [[ -e $installed && ! package-lock.json -nt $installed ]]; then
    return
  fi
  has_program npm || fail "npm is not on PATH. Install the npm that belongs to your Node."
  npm ci --ignore-scripts --include=dev --no-audit --no-fund
}

# Installs the given Debian packages, Node and the npm packages. It prints only to stderr.
install_missing() {
  local packages=("$@")
  has_program node || packages+=("${node_packages[@]}")
  install_packages "${packages[@]}"
  install_node_modules
} >&2
