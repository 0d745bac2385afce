//! The methods of integers. Each is written once for all widths, so some widths wait for the feature `exhaustive`.

use std::num::Wrapping;

use oxcl::prelude::*;
use oxcl::{Integer, Number};

use super::compare::noise;
use super::digest::digest;

/// Every pair of edge values, and then random ones of every size.
fn inputs<T: Integer>() -> Vec<[T; 3]> {
    let middle = T::ONE << (T::BITS / 2);
    let small = [0, 1, 2, 10, -1, -2].map(|x: i32| x.cast::<T>());
    let edges = [&small[..], &[T::MIN, T::MIN + T::ONE, T::MAX, T::MAX >> 1, middle, T::BITS.cast()]].concat();
    let mut noise = noise();
    let mut random = || (u128::from(noise()) << 64 | u128::from(noise())).cast::<T>() >> (noise() as u32 % T::BITS);
    let mut inputs: Vec<[T; 3]> = (0..60).map(|_| [random(), random(), random()]).collect();
    for (i, &a) in edges.iter().enumerate() {
        inputs.extend(edges.iter().enumerate().map(|(j, &b)| [a, b, edges[(i + 5 * j) % edges.len()]]));
    }
    inputs
}

macro_rules! integer {
    ($name:ident, $type:ident, [$a:ident, $b:ident, $c:ident], [$($more:expr,)*]) => {
        table!($name, inputs::<$type>(), |input: [$type; 3]| {
            type T = $type;
            let ([a, b, c], [$a, $b, $c]) = (input, input);
            let n = if c & 3 == 0 { b as u32 } else { b as u32 % (T::BITS + 2) };
        } [
            a.count_ones(), a.count_zeros(), a.leading_zeros(), a.leading_ones(), a.trailing_zeros(),
            a.trailing_ones(), a.swap_bytes(), a.reverse_bits(), a.to_le(), a.to_be(), a.to_le_bytes(),
            a.to_be_bytes(), a.to_ne_bytes(), T::from_le(a), T::from_be(a), T::from_le_bytes(a.to_be_bytes()),
            T::from_be_bytes(a.to_le_bytes()), T::from_ne_bytes(a.to_be_bytes()),

            a << n, a >> n, a.rotate_left(n), a.rotate_right(n), a.checked_shl(n), a.wrapping_shl(n),
            a.overflowing_shl(n), a.strict_shl(n), a.unbounded_shl(n), a.checked_shr(n), a.wrapping_shr(n),
            a.overflowing_shr(n), a.strict_shr(n), a.unbounded_shr(n),
            // SAFETY: the counts are below the width.
            unsafe { (a.unchecked_shl(n % T::BITS), a.unchecked_shr(n % T::BITS)) },

            a + b, a - b, a * b, a / b, a % b, (a & b, a | b, a ^ b), !a, (&a + &b, a * &b, &a - b), a.checked_add(b),
            a.wrapping_add(b), a.overflowing_add(b), a.strict_add(b), a.saturating_add(b), a.checked_sub(b),
            a.wrapping_sub(b), a.overflowing_sub(b), a.strict_sub(b), a.saturating_sub(b), a.checked_mul(b),
            a.wrapping_mul(b), a.overflowing_mul(b), a.strict_mul(b), a.saturating_mul(b), a.checked_div(b),
            a.wrapping_div(b), a.overflowing_div(b), a.strict_div(b), a.saturating_div(b), a.checked_rem(b),
            a.wrapping_rem(b), a.overflowing_rem(b), a.strict_rem(b), a.checked_div_euclid(b),
            a.wrapping_div_euclid(b), a.overflowing_div_euclid(b), a.strict_div_euclid(b), a.checked_rem_euclid(b),
            a.wrapping_rem_euclid(b), a.overflowing_rem_euclid(b), a.strict_rem_euclid(b), a.div_euclid(b),
            a.rem_euclid(b), a.checked_neg(), a.wrapping_neg(), a.overflowing_neg(), a.strict_neg(), a.pow(n),
            a.pow(2), a.checked_pow(n), a.wrapping_pow(n), a.overflowing_pow(n), a.strict_pow(n), a.saturating_pow(n),
            // SAFETY: the results are between 0 and 105.
            unsafe { (a & 7).unchecked_add(8).unchecked_sub(b & 7).unchecked_mul(c & 7) },

            a.mul_hi(b), a.abs_diff(b), a.midpoint(b), a.isqrt(), a.ilog2(), a.ilog10(), a.ilog(b), a.checked_ilog2(),
            a.checked_ilog10(), a.checked_ilog(b),

            (a.min(b), a.max(b)), a.clamp(b, c), (a.cmp(&b), a.partial_cmp(&b)),
            [a == b, a != b, a < b, a <= b, a > b, a >= b],
            [T::MIN, T::MAX, T::min_value(), T::max_value(), T::default(), T::from(a < b)], (a as f32, a as f64),
            (a as u8, a as i32, a as u128), (u8::try_from(a).ok(), i8::try_from(a).ok(), u32::try_from(a).ok()),
            (i64::try_from(a).ok(), u128::try_from(a).ok(), i128::try_from(a).ok()),
            bool::try_from(a as i16).ok(), ((Wrapping(a) / Wrapping(b) - Wrapping(c)) << 3).reverse_bits().0,
            $($more,)*
        ]);
    };
}

macro_rules! unsigned {
    ($name:ident, $type:ident) => {
        integer!(
            $name,
            $type,
            [a, b, c],
            [
                a.cast_signed(),
                a.div_ceil(b),
                a.is_multiple_of(b),
                a.is_power_of_two(),
                a.next_power_of_two(),
                a.checked_next_power_of_two(),
                a.next_multiple_of(b),
                a.checked_next_multiple_of(b),
                a.checked_signed_diff(b),
                a.carrying_add(b, c & 1 == 0),
                a.borrowing_sub(b, c & 1 == 0),
                a.carrying_mul(b, c),
                a.carrying_mul_add(b, c, !a),
                a.checked_add_signed(b.cast_signed()),
                a.wrapping_add_signed(b.cast_signed()),
                a.overflowing_add_signed(b.cast_signed()),
                a.strict_add_signed(b.cast_signed()),
                a.saturating_add_signed(b.cast_signed()),
                a.checked_sub_signed(b.cast_signed()),
                a.wrapping_sub_signed(b.cast_signed()),
                a.overflowing_sub_signed(b.cast_signed()),
                a.strict_sub_signed(b.cast_signed()),
                a.saturating_sub_signed(b.cast_signed()),
            ]
        );
    };
}

macro_rules! signed {
    ($name:ident, $type:ident) => {
        integer!(
            $name,
            $type,
            [a, b, c],
            [
                -a,
                a.cast_unsigned(),
                a.is_positive(),
                a.is_negative(),
                a.signum(),
                a.saturating_neg(),
                a.checked_isqrt(),
                a.abs(),
                a.abs() < 0,
                a.unsigned_abs(),
                a.checked_abs(),
                a.wrapping_abs(),
                a.overflowing_abs(),
                a.strict_abs(),
                a.saturating_abs(),
                // SAFETY: half of any number is above the least.
                unsafe { (a >> 1).unchecked_neg() },
                a.checked_add_unsigned(b.cast_unsigned()),
                a.wrapping_add_unsigned(b.cast_unsigned()),
                a.overflowing_add_unsigned(b.cast_unsigned()),
                a.strict_add_unsigned(b.cast_unsigned()),
                a.saturating_add_unsigned(b.cast_unsigned()),
                a.checked_sub_unsigned(b.cast_unsigned()),
                a.wrapping_sub_unsigned(b.cast_unsigned()),
                a.overflowing_sub_unsigned(b.cast_unsigned()),
                a.strict_sub_unsigned(b.cast_unsigned()),
                a.saturating_sub_unsigned(b.cast_unsigned()),
            ]
        );
    };
}

signed!(of_i8, i8);
unsigned!(of_u32, u32);
signed!(of_i128, i128);

#[cfg(feature = "exhaustive")]
mod exhaustive {
    use super::*;

    unsigned!(of_u8, u8);
    unsigned!(of_u16, u16);
    signed!(of_i16, i16);
    signed!(of_i32, i32);
    unsigned!(of_u64, u64);
    signed!(of_i64, i64);
    unsigned!(of_u128, u128);
    unsigned!(of_usize, usize);
    signed!(of_isize, isize);
}
