#!/bin/sh
echo guessing >&2; echo 4
