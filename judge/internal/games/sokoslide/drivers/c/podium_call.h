/* Included at the end of the source that defines the entry's function. */
#undef int

int podium_call(Level *podium_level) { return numMovesToSolve(*podium_level); }
