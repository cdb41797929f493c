version: 2
project_name: podium

builds:
  - main: ./cmd/podium
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/podium/podium/judge/internal/job.release={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ignore:
      - {goos: windows, goarch: arm64}

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [README.md, CHANGELOG.md, docs/*.md, docs/images/*]

nfpms:
  - formats: [deb]
    section: education
    homepage: https://github.com/podium/podium
    maintainer: Podium maintainers <maintainers@users.noreply.podium.example>
    description: |-
      contest judge in one binary
      Podium builds contestants' entries, runs them in a sandbox against hidden
      levels, checks them against reference solvers and publishes leaderboards.
    suggests: [golang-go, g++, default-jdk-headless, python3, rustc]
    contents:
      - {src: README.md, dst: /usr/share/doc/podium/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/podium/CHANGELOG.md}
      - {src: docs/*.md, dst: /usr/share/doc/podium/docs/}
      - {src: docs/images/*, dst: /usr/share/doc/podium/docs/images/}

changelog:
  disable: true
