#!/bin/sh
# It tries each number in turn, and runs out of guesses.
read -r _
guess=1
while echo "$guess" && read -r reply && [ "$reply" != correct ]; do
	guess=$((guess + 1))
done
