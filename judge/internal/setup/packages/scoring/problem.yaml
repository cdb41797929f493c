problem_format_version: 2025-09
type: scoring           # output_validator/ gives each case its score
name: Short Tour
uuid: UUID
limits:
  time_limit: 2         # seconds; entries may well use all of them to search
  memory: 512           # MiB
