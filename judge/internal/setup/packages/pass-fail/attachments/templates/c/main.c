// This entry adds the numbers. Debug prints belong on standard error.
#include <stdio.h>

int main(void) {
    long long count = 0;
    long long value = 0;
    long long sum = 0;
    if (scanf("%lld", &count) != 1) {
        return 1;
    }
    for (; count > 0 && scanf("%lld", &value) == 1; count--) {
        sum += value;
    }
    printf("%lld\n", sum);
    return 0;
}
