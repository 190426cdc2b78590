#!/bin/bash
# unpack_foreign.sh ARCHITECTURE DIRECTORY PACKAGE...: unpacks another architecture's Debian
# packages. Unlike multiarch, this needs no root and leaves the system's apt as it was.
set -euo pipefail
architecture=$1 directory=$2
shift 2

mkdir -p "$(dirname "$directory")"
work=$(mktemp -d "$directory.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial cache

apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::Lists=$work/lists" -o Dir::State::Status=/dev/null
    -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" download "$@"
for package in ./*.deb; do
    dpkg-deb --extract "$package" root
done
mv -T root "$directory"
