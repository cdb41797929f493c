/* Included before every source of a Hashi function, which needs only standard types. */
#ifdef __cplusplus
#include <array>
#include <vector>
#endif
