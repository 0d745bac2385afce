typedef struct {
    ulong size[3], end[3];
} oxcl_work;

typedef struct {
    uint site, unused;
    ulong item[3], values[4];
} oxcl_fault;

#define OXCL_FIX(n, integer) if (OXCL_KNOWN >> n & 1) integer = OXCL_KNOWN_##n

#if defined(OXCL_KNOWN) && defined(__clang__)
#define restrict restrict __attribute__((align_value(16)))
#endif

static bool oxcl_in_range(oxcl_work work) {
    return (get_global_id(0) < work.end[0])
        & (get_global_id(1) < work.end[1])
        & (get_global_id(2) < work.end[2]);
}

// Records the launch's first fault.
static void oxcl_fail(__global oxcl_fault *fault, uint site, ulong a, ulong b) {
    if (atomic_cmpxchg(&fault->site, 0, site) != 0) return;
    fault->item[0] = get_global_id(0);
    fault->item[1] = get_global_id(1);
    fault->item[2] = get_global_id(2);
    fault->values[0] = a;
    fault->values[1] = b;
}

typedef struct {
    uint negative;
    uint positive;
} Order_u32;

typedef struct {
    Order_u32 order;
    uint shift;
} Digit_u32;

static uint Order_key_u32(Order_u32 self, uint bits) {
    return bits ^ (bits > 0x7fffffff ? self.negative : self.positive);
}

static ulong Digit_of_u32(Digit_u32 self, uint bits) {
    return (ulong)(uchar)(Order_key_u32((Order_u32){.negative = self.order.negative, .positive = self.order.positive},
        bits) >> self.shift);
}

static void put_u32(__global uint *all, ulong all_len, ulong at, uint value) {
    if (at < all_len) {
        all[at] = value;
    }
}

static void carry_u32(__global const uint *parts, ulong parts_len, ulong from, __global uint *out, ulong out_len,
        ulong to, ulong width) {
    const ulong start = min(to * width, out_len);
    ulong value_len;
    __global uint *part_mut_u32;
    if (start <= out_len) {
        value_len = out_len - start;
        part_mut_u32 = out + start;
    } else {
        part_mut_u32 = 0;
        value_len = 0;
    }
    const ulong len = min(width, value_len);
    ulong part_mut_u32_len;
    if (len <= value_len) {
        part_mut_u32_len = len;
    } else {
        part_mut_u32 = 0;
        part_mut_u32_len = 0;
    }
    const ulong start_2 = min(from * width, parts_len);
    ulong value_len_2;
    __global const uint *part_u32;
    if (start_2 <= parts_len) {
        value_len_2 = parts_len - start_2;
        part_u32 = parts + start_2;
    } else {
        part_u32 = 0;
        value_len_2 = 0;
    }
    ulong part_u32_len = min(width, value_len_2);
    if (part_u32_len > value_len_2) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    for (ulong i = 0; i < min(part_mut_u32_len, part_u32_len); i++) {
        const uint part = part_u32[i];
        part_mut_u32[i] = part;
    }
}

static void carry_u8(__global const uchar *parts, ulong parts_len, ulong from, __global uchar *out, ulong out_len,
        ulong to, ulong width) {
    const ulong start = min(to * width, out_len);
    ulong value_len;
    __global uchar *part_mut_u8;
    if (start <= out_len) {
        value_len = out_len - start;
        part_mut_u8 = out + start;
    } else {
        part_mut_u8 = 0;
        value_len = 0;
    }
    const ulong len = min(width, value_len);
    ulong part_mut_u8_len;
    if (len <= value_len) {
        part_mut_u8_len = len;
    } else {
        part_mut_u8 = 0;
        part_mut_u8_len = 0;
    }
    const ulong start_2 = min(from * width, parts_len);
    ulong value_len_2;
    __global const uchar *part_u8;
    if (start_2 <= parts_len) {
        value_len_2 = parts_len - start_2;
        part_u8 = parts + start_2;
    } else {
        part_u8 = 0;
        value_len_2 = 0;
    }
    ulong part_u8_len = min(width, value_len_2);
    if (part_u8_len > value_len_2) {
        part_u8 = 0;
        part_u8_len = 0;
    }
    for (ulong i = 0; i < min(part_mut_u8_len, part_u8_len); i++) {
        const uchar part = part_u8[i];
        part_mut_u8[i] = part;
    }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
__kernel void scatter_chunks_u32_1(
    __global const uint *restrict keys, ulong keys_offset, ulong keys_len,
    ulong chunk,
    Digit_u32 digit,
    __global const ulong *restrict starts, ulong starts_offset, ulong starts_len,
    __global uint *restrict out, ulong out_offset, ulong out_len,
    __global const uint *restrict values_words, ulong values_words_offset, ulong values_words_len,
    __global const uchar *restrict values_bytes, ulong values_bytes_offset, ulong values_bytes_len,
    __global uint *restrict values_words_out, ulong values_words_out_offset, ulong values_words_out_len,
    __global uchar *restrict values_bytes_out, ulong values_bytes_out_offset, ulong values_bytes_out_len,
    ulong values_width,
    oxcl_work work,
    __global oxcl_fault *fault
) {
#ifdef OXCL_KNOWN
    OXCL_FIX(0, keys_offset); OXCL_FIX(1, keys_len); OXCL_FIX(2, chunk); OXCL_FIX(3, digit.order.negative);
    OXCL_FIX(4, digit.order.positive); OXCL_FIX(5, digit.shift); OXCL_FIX(6, starts_offset); OXCL_FIX(7, starts_len);
    OXCL_FIX(8, out_offset); OXCL_FIX(9, out_len); OXCL_FIX(10, values_words_offset); OXCL_FIX(11, values_words_len);
    OXCL_FIX(12, values_bytes_offset); OXCL_FIX(13, values_bytes_len); OXCL_FIX(14, values_words_out_offset);
    OXCL_FIX(15, values_words_out_len); OXCL_FIX(16, values_bytes_out_offset); OXCL_FIX(17, values_bytes_out_len);
    OXCL_FIX(18, values_width);
#endif
#ifdef OXCL_NO_OFFSETS
    keys_offset = 0; starts_offset = 0; out_offset = 0; values_words_offset = 0; values_bytes_offset = 0;
    values_words_out_offset = 0; values_bytes_out_offset = 0;
#endif
    if (!oxcl_in_range(work)) return;
    keys += keys_offset;
    starts += starts_offset;
    out += out_offset;
    values_words += values_words_offset;
    values_bytes += values_bytes_offset;
    values_words_out += values_words_out_offset;
    values_bytes_out += values_bytes_out_offset;

    const ulong first = get_group_id(0) * chunk;
    ulong next[256];
    for (ulong value = 0; value < 256; value++) {
        const ulong index = value * get_num_groups(0) + get_group_id(0);
        ulong value_2;
        if (index < starts_len) {
            const ulong start = starts[index];
            value_2 = start;
        } else {
            value_2 = 0;
        }
        next[value] = value_2;
    }
    const ulong start_2 = min(first, keys_len);
    ulong value_len;
    __global const uint *part_u32;
    if (start_2 <= keys_len) {
        value_len = keys_len - start_2;
        part_u32 = keys + start_2;
    } else {
        part_u32 = 0;
        value_len = 0;
    }
    ulong part_u32_len = min(chunk, value_len);
    if (part_u32_len > value_len) {
        part_u32 = 0;
        part_u32_len = 0;
    }
    for (ulong at = 0; at < part_u32_len; at++) {
        const uint key = part_u32[at];
        const ulong Digit_of_u32_result = Digit_of_u32(digit, key);
        if (Digit_of_u32_result >= 256) { oxcl_fail(fault, 1, 256, Digit_of_u32_result); return; }
        const ulong to = next[Digit_of_u32_result];
        const ulong Digit_of_u32_result_2 = Digit_of_u32(digit, key);
        if (Digit_of_u32_result_2 >= 256) { oxcl_fail(fault, 2, 256, Digit_of_u32_result_2); return; }
        next[Digit_of_u32_result_2]++;
        put_u32(out, out_len, to, key);
        if (values_width > 0) {
            carry_u32(values_words, values_words_len, first + at, values_words_out, values_words_out_len, to,
                values_width);
            carry_u8(values_bytes, values_bytes_len, first + at, values_bytes_out, values_bytes_out_len, to,
                values_width);
        }
    }
}
