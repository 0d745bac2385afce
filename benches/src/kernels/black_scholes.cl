#ifdef FAST_MATH
#define EXP native_exp
#define LOG native_log
#define SQRT native_sqrt
#else
#define EXP exp
#define LOG log
#define SQRT sqrt
#endif

#define RATE 0.02f
#define VOLATILITY 0.3f

static float normal(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
    float tail = 0.3989423f * EXP(-0.5f * d * d) * series;
    return d > 0 ? 1.0f - tail : tail;
}

__kernel void black_scholes(
    int n, __global const float *restrict spots, __global const float *restrict strikes,
    __global const float *restrict all_years, __global float2 *restrict out
) {
    int i = get_global_id(0);
    if (i >= n) return;
    float spot = spots[i], strike = strikes[i], years = all_years[i];
    float spread = VOLATILITY * SQRT(years);
    float d = (LOG(spot / strike) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * years) / spread;
    float first = normal(d), second = normal(d - spread), discounted = strike * EXP(-RATE * years);
    out[i] = (float2)(spot * first - discounted * second, discounted * (1.0f - second) - spot * (1.0f - first));
}
