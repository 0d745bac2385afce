#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    ulong size[3], end[3];
} oxcl_work;

static uchar oxcl_float_to_uchar(float x) {
    return x >= 0x1p8f ? 255 : x > 0.0f ? (uchar)x : 0;
}

// This work-item's number, with dimension 0 fastest.
static ulong oxcl_item(oxcl_work work) {
    const ulong x = get_global_id(0) - (work.end[0] - work.size[0]);
    const ulong y = get_global_id(1) - (work.end[1] - work.size[1]);
    const ulong z = get_global_id(2) - (work.end[2] - work.size[2]);
    return (z * work.size[1] + y) * work.size[0] + x;
}

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
}

#define Some 1
#define None 0

typedef struct {
    float re;
    float im;
} Complex;

typedef struct {
    int tag;
    float Some_0;
} Option_f32;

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

static Option_f32 escape(Complex c) {
    Complex z = {.re = 0.0f, .im = 0.0f};
    for (int step = 0; step < 250; step++) {
        const Complex result = Complex_add(Complex_mul(z, z), c);
        z.re = result.re;
        z.im = result.im;
        if (Complex_norm_squared(z) > 256.0f) {
            return (Option_f32){.tag = Some, .Some_0 = (float)step + 4.0f - log2(log2(Complex_norm_squared(z)))};
        }
    }
    return (Option_f32){.tag = None};
}

static void colour(ulong x, ulong y, const float *left_top, float pitch, uchar *result) {
    const float left = left_top[0];
    const float top = left_top[1];
    const Option_f32 escape_result = escape((Complex){.re = left + (float)x * pitch, .im = top - (float)y * pitch});
    if (escape_result.tag != Some) {
        #pragma unroll
        for (int k = 0; k < 3; k++) result[k] = 0;
        return;
    }
    const float steps = escape_result.Some_0;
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
