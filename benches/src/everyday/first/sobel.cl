#define AT(dx, dy) ((uint)(x + dx) < w && (uint)(y + dy) < h ? image[(y + dy) * w + x + dx] : 0)

__kernel void sobel(int w, int h, __global const uchar *restrict image, __global uchar *restrict out) {
    CONSTANTS
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    int a = AT(-1, -1), b = AT(0, -1), c = AT(1, -1), d = AT(-1, 0), f = AT(1, 0), g = AT(-1, 1), i = AT(0, 1), j = AT(1, 1);
    out[y * w + x] = min((abs(c + 2 * f + j - a - 2 * d - g) + abs(g + 2 * i + j - a - 2 * b - c)) / 4, 255u);
}
