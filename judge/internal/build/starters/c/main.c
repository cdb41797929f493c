/* This entry prints each line that it reads. Make it print the task's answer instead.
   Debug prints belong on standard error. */
#include <stdio.h>

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin) != NULL) {
        fputs(line, stdout);
        fflush(stdout); /* an interactive task waits for each line */
    }
    return 0;
}
