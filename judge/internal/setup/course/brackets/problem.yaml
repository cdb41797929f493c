problem_format_version: 2025-09
name: Brackets
uuid: UUID
limits: {time_limit: 2}
