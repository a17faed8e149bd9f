# Spreads the APKs in apks/ over four runners, and joins their results. See ../ci/lockstep.yml for LOCKSTEP_GIT and for a cache.
name: Lockstep in shards

on: workflow_dispatch

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - env:
          LOCKSTEP_GIT: ${{ vars.LOCKSTEP_GIT }}
        run: cargo install --locked --git "$LOCKSTEP_GIT" --root . lockstep-android
      - uses: actions/upload-artifact@v4
        with:
          name: lockstep
          path: bin/lockstep

  shard:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - uses: actions/download-artifact@v4
        with:
          name: lockstep
      # The verdict is the merge's to give.
      - continue-on-error: true
        run: |
          chmod +x lockstep
          ./lockstep apks --device sim:28 --device sim:35 --runs 4 --deadline 30m --shard ${{ matrix.shard }}/4 --out shard
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - run: |
          chmod +x lockstep/lockstep
          lockstep/lockstep merge shard-* --out merged
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: lockstep-report
          path: merged
