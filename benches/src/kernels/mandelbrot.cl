__kernel void mandelbrot(int n, float step, int limit, __global uint *restrict counts) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n) return;
    float a = x * step - 2.0f, b = y * step - 1.5f, re = 0, im = 0;
    int count = 0;
    while (count < limit && re * re + im * im <= 4.0f) {
        float next = re * re - im * im + a;
        im = 2.0f * re * im + b;
        re = next;
        count++;
    }
    counts[y * n + x] = count;
}
