#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    ulong size[3], end[3];
} oxcl_work;

static uchar oxcl_float_to_uchar(float x) {
    return x >= 0x1p8f ? 255 : x > 0.0f ? (uchar)x : 0;
}

// This work-item's number, with dimension 0 fastest.
static int oxcl_item(oxcl_work work) {
#ifdef OXCL_REGULAR
    return max((int)get_global_id(1) * (int)work.size[0] + (int)get_global_id(0), 0);
#else
    const int x = (int)get_global_id(0) - ((int)work.end[0] - (int)work.size[0]);
    const int y = (int)get_global_id(1) - ((int)work.end[1] - (int)work.size[1]);
    const int z = (int)get_global_id(2) - ((int)work.end[2] - (int)work.size[2]);
    return max((z * (int)work.size[1] + y) * (int)work.size[0] + x, 0);
#endif
}

static bool oxcl_in_range(oxcl_work work) {
#ifdef OXCL_REGULAR
    return ((int)get_global_id(0) < (int)work.end[0])
        & ((int)get_global_id(1) < (int)work.end[1]);
#else
    return ((int)get_global_id(0) < (int)work.end[0])
        & ((int)get_global_id(1) < (int)work.end[1])
        & ((int)get_global_id(2) < (int)work.end[2]);
#endif
}

typedef struct {
    float re;
    float im;
} Complex;

typedef struct {
    float at[2];
} array_float_2;

static Complex Complex_mul(Complex self, Complex other) {
    return (Complex){.re = self.re * other.re - self.im * other.im, .im = self.re * other.im + self.im * other.re};
}

static Complex Complex_add(Complex self, Complex other) {
    return (Complex){.re = self.re + other.re, .im = self.im + other.im};
}

static float Complex_norm_squared(Complex self) {
    return self.re * self.re + self.im * self.im;
}

static void colour(ulong x, ulong y, const float *left_top, float pitch, uchar *result) {
    const float left = left_top[0];
    const float top = left_top[1];
    const Complex c = {.re = left + (float)x * pitch, .im = top - (float)y * pitch};
    float steps;
    Complex z = {.re = 0.0f, .im = 0.0f};
    for (int step = 0; step < 250; step++) {
        const Complex result_2 = Complex_add(Complex_mul(z, z), c);
        z.re = result_2.re;
        z.im = result_2.im;
        if (Complex_norm_squared(z) > 256.0f) {
            steps = (float)step + 4.0f - log2(log2(Complex_norm_squared(z)));
            goto done;
        }
    }
    #pragma unroll
    for (int k = 0; k < 3; k++) result[k] = 0;
    return;
done:;
    const float value[3] = {3.0f, 3.5f, 4.0f};
    uchar mapped[3];
    #pragma unroll
    for (ulong i = 0; i < 3; i++) {
        mapped[i] = oxcl_float_to_uchar(127.5f + 127.5f * cos(value[i] + 0.9f * sqrt(steps)));
    }
    #pragma unroll
    for (int k = 0; k < 3; k++) result[k] = mapped[k];
}

__kernel void draw(
    array_float_2 corner,
    float pitch,
    __global uchar (*restrict pixel)[3], ulong pixel_offset,
    oxcl_work work
) {
#ifdef OXCL_NO_OFFSETS
    pixel_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    pixel = (__global uchar (*)[3])((__global char *)pixel + pixel_offset) + oxcl_item(work);

    uchar colour_result[3];
    colour(get_global_id(0), get_global_id(1), corner.at, pitch, colour_result);
    #pragma unroll
    for (int k = 0; k < 3; k++) (*pixel)[k] = colour_result[k];
}
