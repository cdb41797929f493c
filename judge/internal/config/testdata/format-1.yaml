# Größe
title: Wintermünster
round: week-3
sandbox: full
timezone: Europe/Berlin
publish: {authors: false}
contests:
  speed:
    game: sokoslide
    deadline: 03.03.2027 23:59
    public: []
    hidden:
      - private/own.txt
      - generate: {count: 40, min-moves: 10, max-moves: 30}
    limits: {time: 1,5s, memory: 512 MB}
    kinds: [function, plugin]
    own-build: false
    rules: enforce
    timing: {budget: 1 min}
    entry-defaults: {ready: true}
    entries:
      off-by-one: {expect: wrong-answer}
      tutor: {out-of-competition: true, deadline: 2027-03-05}
      copycat: {disqualified: "keeps a table"}
  hamster:
    limits: {step: 3 min, total: 120m}
    pass-mark: {score: 1200}
    require: "*.pdf"
    max-team: 2
