// This entry visits the towns as they are listed. Debug prints go to standard error.
#include <stdio.h>

int main(void) {
    int count = 0;
    if (scanf("%d", &count) != 1) {
        return 1;
    }
    for (int town = 1; town <= count; town++) {
        printf("%d\n", town);
    }
    return 0;
}
