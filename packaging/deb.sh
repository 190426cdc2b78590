#!/bin/bash
# deb.sh TREE DIRECTORY NAME VERSION MAINTAINER HOST [DEPENDS]: packs an installed tree.
set -euo pipefail
tree=$1 directory=$2 name=$3 version=$4 maintainer=$5 host=$6 depends=${7:-}

find "$tree" -name '*.so' -exec strip --strip-unneeded {} + -exec chmod 644 {} +
install -D -m 644 -t "$tree/usr/share/doc/$name" README.md
install -D -m 644 -t "$tree/usr/share/doc/$name/docs" docs/*.*
mkdir "$tree/DEBIAN"
find "$tree" -type d -exec chmod 755 {} +

cat >"$tree/DEBIAN/control" <<CONTROL
Package: $name
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$tree" | cut -f1)
Depends: libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2))${depends:+, $depends}
Section: database
Priority: optional
Description: rebalance and synthesise training data inside $host
 SMOTE, ADASYN and their relatives as SQL functions, with synthetic tables
 and leak-free evaluation.
CONTROL
dpkg-deb --root-owner-group --build "$tree" "$directory"
