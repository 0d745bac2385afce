typedef struct { float from, to, rate; } Band;

__kernel void tariff(int n, int count, __global const Band *restrict bands, __global const float *restrict readings, __global float *restrict out) {
    CONSTANTS
    int i = get_global_id(0);
    if (i >= n) return;
    float used = readings[i], price = 0;
    for (int at = 0; at < count; at++)
        if (used > bands[at].from) price += (fmin(used, bands[at].to) - bands[at].from) * bands[at].rate;
    out[i] = price;
}
