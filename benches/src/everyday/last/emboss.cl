static int wrap(int at, int size) {
    int rest = at % size;
    return rest < 0 ? rest + size : rest;
}

__kernel void emboss(int w, int h, int dx, int dy, __global const uchar *restrict texture, __global uchar *restrict out) {
    CONSTANTS
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h) return;
    int ahead = texture[wrap(y + dy, h) * w + wrap(x + dx, w)], behind = texture[wrap(y - dy, h) * w + wrap(x - dx, w)];
    out[y * w + x] = clamp(128 + ahead - behind, 0, 255);
}
