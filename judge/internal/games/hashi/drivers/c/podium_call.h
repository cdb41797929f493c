/* Included at the end of the source that defines the entry's function. */
#undef int

void podium_bridge(const int *ends);

#ifdef __cplusplus

int podium_call(int podium_count, int (*podium_islands)[3], int (*)[4]) {
    std::vector<std::array<int, 3>> podium_in;
    std::vector<std::array<int, 4>> podium_out;
    podium_in.reserve(podium_count);
    for (int i = 0; i < podium_count; i++) {
        podium_in.push_back({{podium_islands[i][0], podium_islands[i][1], podium_islands[i][2]}});
    }
    if (!solveHashi(podium_in, podium_out)) {
        return 0;
    }
    for (const std::array<int, 4> &podium_ends : podium_out) {
        podium_bridge(podium_ends.data());
    }
    return 1;
}

#else

int podium_call(int podium_count, int (*podium_islands)[3], int (*podium_out)[4]) {
    const int podium_built = solveHashi(podium_count, podium_islands, podium_out);
    for (int i = 0; i < podium_built; i++) {
        podium_bridge(podium_out[i]);
    }
    return podium_built >= 0;
}

#endif
