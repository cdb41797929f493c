version: "2"
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    # Imports go down the layers of docs/architecture.md only. Each rule allows the layers below it.
    depguard:
      rules:
        locks:
          files: ["!**/internal/disk/**"]
          deny: [{pkg: github.com/gofrs/flock, desc: package disk has every lock}]
        layer-0:
          list-mode: lax
          files: ["!$test", "**/internal/sandbox/**", "**/internal/timing/**", "**/internal/source/**", "**/internal/disk/**", "**/internal/human/**"]
          deny: &inner [{pkg: github.com/podium/podium/judge/internal/, desc: a package may import only those of lower layers}]
        layer-1:
          list-mode: lax
          files: ["!$test", "**/internal/store/**", "**/internal/strictyaml/**", "**/internal/rank/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
        layer-2:
          list-mode: lax
          files: ["!$test", "**/internal/build/**", "**/internal/similarity/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
            - github.com/podium/podium/judge/internal/store$
            - github.com/podium/podium/judge/internal/strictyaml$
            - github.com/podium/podium/judge/internal/rank$
        layer-3:
          list-mode: lax
          files: ["!$test", "**/internal/game/**", "**/internal/check/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
            - github.com/podium/podium/judge/internal/store$
            - github.com/podium/podium/judge/internal/strictyaml$
            - github.com/podium/podium/judge/internal/rank$
            - github.com/podium/podium/judge/internal/build$
            - github.com/podium/podium/judge/internal/similarity$
        layer-4:
          list-mode: lax
          files: ["!$test", "**/internal/config/**", "**/internal/job/**", "**/internal/games/sokoslide/**", "**/internal/games/hashi/**", "**/internal/games/hamster/**", "**/internal/games/icpc/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
            - github.com/podium/podium/judge/internal/store$
            - github.com/podium/podium/judge/internal/strictyaml$
            - github.com/podium/podium/judge/internal/rank$
            - github.com/podium/podium/judge/internal/build$
            - github.com/podium/podium/judge/internal/similarity$
            - github.com/podium/podium/judge/internal/game$
            - github.com/podium/podium/judge/internal/check$
            - github.com/podium/podium/judge/internal/games/hamster/mapper$
        layer-5:
          list-mode: lax
          files: ["!$test", "**/internal/games/*.go", "**/internal/submission/**", "**/internal/level/**", "**/internal/journal/**", "**/internal/cluster/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
            - github.com/podium/podium/judge/internal/store$
            - github.com/podium/podium/judge/internal/strictyaml$
            - github.com/podium/podium/judge/internal/rank$
            - github.com/podium/podium/judge/internal/build$
            - github.com/podium/podium/judge/internal/similarity$
            - github.com/podium/podium/judge/internal/game$
            - github.com/podium/podium/judge/internal/check$
            - github.com/podium/podium/judge/internal/config$
            - github.com/podium/podium/judge/internal/job$
            - github.com/podium/podium/judge/internal/games/sokoslide$
            - github.com/podium/podium/judge/internal/games/hashi$
            - github.com/podium/podium/judge/internal/games/hamster$
            - github.com/podium/podium/judge/internal/games/icpc$
        layer-6:
          list-mode: lax
          files: ["!$test", "**/internal/round/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
            - github.com/podium/podium/judge/internal/store$
            - github.com/podium/podium/judge/internal/strictyaml$
            - github.com/podium/podium/judge/internal/rank$
            - github.com/podium/podium/judge/internal/build$
            - github.com/podium/podium/judge/internal/similarity$
            - github.com/podium/podium/judge/internal/game$
            - github.com/podium/podium/judge/internal/check$
            - github.com/podium/podium/judge/internal/config$
            - github.com/podium/podium/judge/internal/job$
            - github.com/podium/podium/judge/internal/submission$
            - github.com/podium/podium/judge/internal/level$
            - github.com/podium/podium/judge/internal/journal$
            - github.com/podium/podium/judge/internal/cluster$
        layer-7:
          list-mode: lax
          files: ["!$test", "**/internal/engine/**", "**/internal/course/**", "**/internal/report/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
            - github.com/podium/podium/judge/internal/store$
            - github.com/podium/podium/judge/internal/strictyaml$
            - github.com/podium/podium/judge/internal/rank$
            - github.com/podium/podium/judge/internal/build$
            - github.com/podium/podium/judge/internal/similarity$
            - github.com/podium/podium/judge/internal/game$
            - github.com/podium/podium/judge/internal/check$
            - github.com/podium/podium/judge/internal/config$
            - github.com/podium/podium/judge/internal/job$
            - github.com/podium/podium/judge/internal/submission$
            - github.com/podium/podium/judge/internal/level$
            - github.com/podium/podium/judge/internal/journal$
            - github.com/podium/podium/judge/internal/cluster$
            - github.com/podium/podium/judge/internal/round$
        layer-8:
          list-mode: lax
          files: ["!$test", "**/internal/publish/**", "**/internal/server/**", "**/internal/setup/**", "**/internal/tui/**"]
          deny: *inner
          allow:
            - github.com/podium/podium/judge/internal/sandbox$
            - github.com/podium/podium/judge/internal/timing$
            - github.com/podium/podium/judge/internal/source$
            - github.com/podium/podium/judge/internal/disk$
            - github.com/podium/podium/judge/internal/human$
            - github.com/podium/podium/judge/internal/store$
            - github.com/podium/podium/judge/internal/strictyaml$
            - github.com/podium/podium/judge/internal/rank$
            - github.com/podium/podium/judge/internal/build$
            - github.com/podium/podium/judge/internal/similarity$
            - github.com/podium/podium/judge/internal/game$
            - github.com/podium/podium/judge/internal/check$
            - github.com/podium/podium/judge/internal/config$
            - github.com/podium/podium/judge/internal/job$
            - github.com/podium/podium/judge/internal/games/hamster$
            - github.com/podium/podium/judge/internal/submission$
            - github.com/podium/podium/judge/internal/level$
            - github.com/podium/podium/judge/internal/journal$
            - github.com/podium/podium/judge/internal/cluster$
            - github.com/podium/podium/judge/internal/round$
            - github.com/podium/podium/judge/internal/engine$
            - github.com/podium/podium/judge/internal/course$
            - github.com/podium/podium/judge/internal/report$
            - github.com/podium/podium/judge/internal/tui
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
