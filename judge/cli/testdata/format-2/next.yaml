round: round-2
title: Stored in format 2
sandbox: none
timezone: UTC
overall: icpc
start: 2020-03-01 09:00
contests:
  sum: {game: package, path: sum, deadline: 2020-03-03, limits: {time: 5s}}
