/* The way to the judge, for a driver. Drivers are compiled in the entry's
   language, and so keep to what C and C++ have in common. */
#ifndef PODIUM_CHANNEL_H
#define PODIUM_CHANNEL_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The build renames a main of the entry's own; the driver's is the real one. */
#undef main

/* The real standard output. */
static FILE *judge;

/* Runs before the entry's static constructors, so that all its prints go to the log. */
__attribute__((constructor(101))) static void divert(void) {
    judge = fdopen(dup(1), "w");
    if (judge == NULL || dup2(2, 1) < 0) {
        perror("driver");
        _Exit(1);
    }
    setvbuf(stdout, NULL, _IONBF, 0);
}

static void write_line(const char *line) {
    fprintf(judge, "%s\n", line);
    fflush(judge);
}

#endif
