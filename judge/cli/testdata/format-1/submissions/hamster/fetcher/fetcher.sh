#!/bin/sh
printf 'forward\ntake 3 2\nleft\nleft\nforward\ndrop 3 2\n'
