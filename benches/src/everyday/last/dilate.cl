__kernel void dilate(int w, int h, int radius, __global const uchar *restrict image, __global uchar *restrict out) {
    CONSTANTS
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    uchar most = 0;
    for (int row = y - radius; row <= y + radius; row++)
        for (int column = x - radius; column <= x + radius; column++)
            if (row >= 0 && row < h && column >= 0 && column < w) most = max(most, image[row * w + column]);
    out[y * w + x] = most;
}
