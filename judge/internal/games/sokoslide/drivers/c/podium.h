/* Included before every source of a Sokoslide function, which may repeat the typedef. */
#ifndef PODIUM_H
#define PODIUM_H

typedef char Level[16][16];

#endif
