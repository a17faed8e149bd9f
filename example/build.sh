#!/usr/bin/env bash
# Rebuilds shop-1.apk and shop-2.apk. What it needs is listed in tests/apps/README.md.
set -euo pipefail
cd "$(dirname "$0")"
for version in 1 2; do
  ../tests/apps/build ./shop "shop-$version.apk" --version $version --variant $version
done
