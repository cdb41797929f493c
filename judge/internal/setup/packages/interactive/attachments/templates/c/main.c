// This entry halves the range with each guess. Debug prints belong on standard error.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char line[32];
    if (fgets(line, sizeof line, stdin) == NULL) {
        return 1;
    }
    long low = 1;
    long high = strtol(line, NULL, 10);
    for (;;) {
        const long guess = low + (high - low) / 2;
        printf("%ld\n", guess);
        if (fflush(stdout) != 0 || fgets(line, sizeof line, stdin) == NULL || strcmp(line, "correct\n") == 0) {
            return 0;
        }
        if (strcmp(line, "higher\n") == 0) {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
    }
}
