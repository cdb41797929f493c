#!/bin/sh
# Each guess halves the range that is left.
read -r high
low=1
while guess=$(((low + high) / 2)) && echo "$guess" && read -r reply; do
	case $reply in
	higher) low=$((guess + 1)) ;;
	lower) high=$((guess - 1)) ;;
	*) exit 0 ;;
	esac
done
