#!/bin/sh
# It counts to n before it starts to halve.
read -r high
low=$high
while [ "$low" -gt 1 ]; do
	low=$((low - 1))
done
while guess=$(((low + high) / 2)) && echo "$guess" && read -r reply; do
	case $reply in
	higher) low=$((guess + 1)) ;;
	lower) high=$((guess - 1)) ;;
	*) exit 0 ;;
	esac
done
