#!/bin/sh
# It gives up at once. The crash comes before the validator's complaint, and so decides.
exit 1
