__kernel void polygon(int n, int count, __global const int2 *restrict outline, __global const int2 *restrict points, __global uchar *restrict out) {
    CONSTANTS
    int i = get_global_id(0);
    if (i >= n) return;
    int2 point = points[i];
    int crossings = 0;
    for (int k = 0; k < count; k++) {
        int2 a = outline[k], b = outline[k + 1];
        bool is_left = (b.x - a.x) * (point.y - a.y) > (point.x - a.x) * (b.y - a.y);
        crossings += (a.y > point.y) != (b.y > point.y) && is_left == (b.y > a.y);
    }
    out[i] = crossings & 1;
}
