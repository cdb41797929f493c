problem_format_version: 2025-09
type: interactive       # or [interactive, scoring]
name: Guess the Number
uuid: UUID
# Without a time_limit, it is derived from the examples in submissions/.
limits:
  memory: 512           # MiB
  validation_time: 10   # seconds; past them the validator counts as hung
