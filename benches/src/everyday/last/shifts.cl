__kernel void shifts(int n, int start, int length, int crews, __global const int *restrict times, __global uchar *restrict out) {
    CONSTANTS
    int i = get_global_id(0);
    if (i >= n) return;
    int since = times[i] - start, crew = (since / length - (since % length < 0)) % crews;
    out[i] = crew < 0 ? crew + crews : crew;
}
