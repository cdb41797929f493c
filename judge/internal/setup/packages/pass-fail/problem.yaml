problem_format_version: 2025-09
type: pass-fail         # an output is right if its words are those of the .ans file
name: Add the Numbers
uuid: UUID
# Without a time_limit, it is derived from the examples in submissions/.
limits:
  memory: 512           # MiB
