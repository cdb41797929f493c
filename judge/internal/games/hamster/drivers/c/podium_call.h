/* Included at the end of the source that defines the entry's function. */
void podium_call(void) {
#ifdef __cplusplus
    Hamster podium_hamster;
    runHamster(podium_hamster);
#else
    runHamster();
#endif
}
