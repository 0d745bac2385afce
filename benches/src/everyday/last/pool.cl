__kernel void pool(int w, int h, int pitch, int size, int step, __global const float *restrict image, __global float *restrict out) {
    CONSTANTS
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    float most = -FLT_MAX;
    for (int dy = 0; dy < size; dy++)
        for (int dx = 0; dx < size; dx++) most = fmax(most, image[(y * step + dy) * pitch + x * step + dx]);
    out[y * w + x] = most;
}
