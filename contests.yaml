# yaml-language-server: $schema=docs/contests.schema.json
# The demo event. docs/config.md describes every key.
title: Podium demo
round: round-1

contests:
  sokoslide:
    hidden:
      - generate: {count: 10}
    limits: {time: 10s, memory: 512MiB}
    timing: {budget: 6s}
    entries:
      off-by-one: {expect: wrong-answer}

  hashi:
    hidden:
      - generate: {count: 15}
    limits: {time: 5s}
    timing: {budget: 3s}
    entries:
      greedy: {expect: wrong-answer}

  hamster:
    hidden:
      - generate: {count: 8}
    limits: {step: 10s, total: 1m}
    pass-mark: reference
    entries:
      bumper: {expect: starved}
      mapper: {out-of-competition: true}
