# A course with one assignment. Paths are relative to this file.
title: Programming in C++
timezone: Europe/Berlin
roster: roster.csv                  # or a Moodle worksheet, or a Canvas gradebook
publish: {authors: false}

contests:
  brackets:
    game: package
    path: brackets
    languages: [cpp]
    deadline: 2025-11-03 23:59
    checks:
      # `files` take the place of a student's. Those under private/ stay secret.
      tests:  {run: make test, tests: 3, files: [course/Makefile, course/brackets.h, course/brackets_test.cpp]}
      memory: {valgrind: true}      # or {sanitizers: true}
      style:  {run: "cpplint --recursive .", files: [course/CPPLINT.cfg], per-finding: 20%}
    grading:
      points: {levels: 50, tests: 15, memory: 10, style: 5, design: 20}   # a person marks design
      late: {per-day: 10%, until: 72h}
      # levels-by: passed           # or score, pass-mark, rank
    entries:
      model: {out-of-competition: true}

# The total over all assignments:
# grading: {weights: {brackets: 2}, drop: 1, scale: {A: 90%, B: 75%, C: 50%, F: 0%}}
