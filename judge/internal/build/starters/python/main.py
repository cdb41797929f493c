"""This entry prints each line that it reads. Make it print the task's answer instead.

Debug prints belong on standard error.
"""

import sys

for line in sys.stdin:
    print(line.rstrip(), flush=True)  # an interactive task waits for each line
