#!/bin/bash
# need.sh PACKAGE...: installs the Debian packages that are lacking, or says how to.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian system: assuming that it has the equivalents of: $*" >&2
    exit
fi

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
lacking=()
for package; do
    grep -qxF "$package" <<<"$installed" || lacking+=("$package")
done
((${#lacking[@]})) || exit 0

install="apt-get update -qq && apt-get install -qq --no-install-recommends ${lacking[*]}"
as_root=()
if ((EUID != 0)); then
    as_root=(sudo -n)
    if ! sudo -n true 2>/dev/null; then
        printf "Some packages are lacking. Run this, then try again:\n  sudo sh -c '%s'\n" \
            "$install" >&2
        exit 1
    fi
fi

echo "Installing Debian packages: ${lacking[*]}" >&2
# A parallel make may run several of these, and apt does not queue.
"${as_root[@]}" flock /var/lib/apt env DEBIAN_FRONTEND=noninteractive sh -c "$install" >/dev/null
