__kernel void shrink(int w, int h, int factor, __global const uchar4 *restrict image, __global uchar4 *restrict out) {
    CONSTANTS
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    uint4 sum = 0;
    for (int dy = 0; dy < factor; dy++)
        for (int dx = 0; dx < factor; dx++) sum += convert_uint4(image[((y * factor + dy) * w + x) * factor + dx]);
    out[y * w + x] = convert_uchar4(sum / (uint)(factor * factor));
}
