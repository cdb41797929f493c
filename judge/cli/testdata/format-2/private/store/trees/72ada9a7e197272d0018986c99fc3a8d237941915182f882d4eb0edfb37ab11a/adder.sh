#!/bin/sh
echo 3
# again
