__kernel void hamming(
    int n, int count, int words, __global const uint *restrict known, __global const uint *restrict signatures,
    __global uint *restrict out
) {
    CONSTANTS
    int i = get_global_id(0);
    if (i >= n) return;
    uint least = UINT_MAX;
    for (int other = 0; other < count; other++) {
        uint distance = 0;
        for (int at = 0; at < words; at++) distance += popcount(known[other * words + at] ^ signatures[i * words + at]);
        least = min(least, distance);
    }
    out[i] = least;
}
