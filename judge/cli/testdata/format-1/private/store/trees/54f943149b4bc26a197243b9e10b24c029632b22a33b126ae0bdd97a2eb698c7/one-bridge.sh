#!/bin/sh
echo 0,0,2,0
