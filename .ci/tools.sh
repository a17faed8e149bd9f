# shellcheck shell=bash
# Installs missing programs from Debian's or Ubuntu's packages, and elsewhere says what to install.

install() {
  if ! command -v apt-get >/dev/null; then
    echo "Install these, or their like on your system: $*" >&2
    exit 2
  fi
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

# Each argument is PROGRAM:PACKAGE.
need() {
  local pair missing=()
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} = 0 ] || install "${missing[@]}"
}

find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [[ -x $home/bin/javac && -f $home/release ]] && grep -qE '^JAVA_VERSION="(2[1-9]|[3-9][0-9])' "$home/release"; then
      echo "$home"
      return
    fi
  done
  return 1
}

need_node_packages() {
  [ -d tests/browser/node_modules ] || npm ci --silent --prefix tests/browser
}

need_jdk() {
  find_jdk >/dev/null || install openjdk-21-jdk-headless
}
