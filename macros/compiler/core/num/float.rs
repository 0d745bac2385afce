//! The methods of floats. None goes through `f64`, which a device may lack.

impl<T: Float> T {
    pub fn abs(self) -> T { intrinsics::abs(self) }
    pub fn min(self, other: T) -> T { intrinsics::min(self, other) }
    pub fn max(self, other: T) -> T { intrinsics::max(self, other) }
    pub fn copysign(self, other: T) -> T { intrinsics::copysign(self, other) }
    pub fn recip(self) -> T { 1.0 / self }
    pub fn to_degrees(self) -> T { self * 57.29577951308232 }
    pub fn to_radians(self) -> T { self * 0.017453292519943295 }
    pub fn signum(self) -> T { if self != self { T::NAN } else { intrinsics::copysign(T::ONE, self) } }
    pub fn to_int_unchecked<I: Integer>(self) -> I { self as I }
    pub fn is_nan(self) -> bool { self != self }
    pub fn is_finite(self) -> bool { intrinsics::abs(self) < T::INFINITY }
    pub fn is_infinite(self) -> bool { intrinsics::abs(self) == T::INFINITY }
    pub fn is_normal(self) -> bool { self.is_finite() && intrinsics::abs(self) >= T::MIN_POSITIVE }
    pub fn is_subnormal(self) -> bool { !self.__is_zero() && intrinsics::abs(self) < T::MIN_POSITIVE }
    pub fn is_sign_negative(self) -> bool { self.__signed_bits() < 0 }
    pub fn is_sign_positive(self) -> bool { self.__signed_bits() >= 0 }
    pub fn to_bits(self) -> T::AsBits { intrinsics::reinterpret(self) }
    pub fn from_bits(bits: T::AsBits) -> T { intrinsics::reinterpret(bits) }
    pub fn total_cmp(&self, other: &T) -> Ordering { order((*self).__rank(), (*other).__rank()) }
    pub fn next_down(self) -> T { -(-self).next_up() }
    fn __signed_bits(self) -> T::AsSignedBits { intrinsics::reinterpret(self) }

    pub fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max, or either was NaN. min = {min:?}, max = {max:?}");
        if self < min { min } else if self > max { max } else { self }
    }

    pub fn midpoint(self, other: T) -> T {
        // Halving first would lose a bit of tiny numbers, and adding first overflows for huge ones.
        let sum = self + other;
        if sum.is_finite() { sum * 0.5 } else { self * 0.5 + other * 0.5 }
    }

    pub fn classify(self) -> FpCategory {
        match self {
            x if x.is_nan() => FpCategory::Nan,
            x if x.is_infinite() => FpCategory::Infinite,
            x if x.is_normal() => FpCategory::Normal,
            x if x.__is_zero() => FpCategory::Zero,
            _ => FpCategory::Subnormal,
        }
    }

    pub fn next_up(self) -> T {
        if !(self < T::INFINITY) { return self }
        let bits = self.to_bits();
        T::from_bits(if self.__is_zero() { 1 } else if self.is_sign_negative() { bits - 1 } else { bits + 1 })
    }

    /// Tests the bits, since a device may take a subnormal number for zero.
    fn __is_zero(self) -> bool { self.to_bits() << 1u32 == 0 }

    /// The place in the total order.
    fn __rank(self) -> T::AsSignedBits {
        let bits = self.__signed_bits();
        bits ^ bits >> (<T::AsSignedBits>::BITS - 1) & <T::AsSignedBits>::MAX
    }
}

#[only_with(std)]
impl<T: Float> T {
    pub fn floor(self) -> T { intrinsics::floor(self) }
    pub fn ceil(self) -> T { intrinsics::ceil(self) }
    pub fn trunc(self) -> T { intrinsics::trunc(self) }
    pub fn round(self) -> T { intrinsics::round(self) }
    pub fn round_ties_even(self) -> T { intrinsics::round_ties_even(self) }
    pub fn sqrt(self) -> T { intrinsics::sqrt(self) }
    pub fn cbrt(self) -> T { intrinsics::cbrt(self) }
    pub fn exp(self) -> T { intrinsics::exp(self) }
    pub fn exp2(self) -> T { intrinsics::exp2(self) }
    pub fn exp_m1(self) -> T { intrinsics::exp_m1(self) }
    pub fn ln(self) -> T { intrinsics::ln(self) }
    pub fn log2(self) -> T { intrinsics::log2(self) }
    pub fn log10(self) -> T { intrinsics::log10(self) }
    pub fn ln_1p(self) -> T { intrinsics::ln_1p(self) }
    pub fn sin(self) -> T { intrinsics::sin(self) }
    pub fn cos(self) -> T { intrinsics::cos(self) }
    pub fn tan(self) -> T { intrinsics::tan(self) }
    pub fn asin(self) -> T { intrinsics::asin(self) }
    pub fn acos(self) -> T { intrinsics::acos(self) }
    pub fn atan(self) -> T { intrinsics::atan(self) }
    pub fn sinh(self) -> T { intrinsics::sinh(self) }
    pub fn cosh(self) -> T { intrinsics::cosh(self) }
    pub fn tanh(self) -> T { intrinsics::tanh(self) }
    pub fn asinh(self) -> T { intrinsics::asinh(self) }
    pub fn acosh(self) -> T { intrinsics::acosh(self) }
    pub fn atanh(self) -> T { intrinsics::atanh(self) }
    pub fn hypot(self, other: T) -> T { intrinsics::hypot(self, other) }
    pub fn atan2(self, other: T) -> T { intrinsics::atan2(self, other) }
    pub fn powf(self, other: T) -> T { intrinsics::powf(self, other) }
    pub fn mul_add(self, a: T, b: T) -> T { intrinsics::mul_add(self, a, b) }
    pub fn log(self, base: T) -> T { intrinsics::ln(self) / intrinsics::ln(base) }
    pub fn sin_cos(self) -> (T, T) { (intrinsics::sin(self), intrinsics::cos(self)) }
    pub fn fract(self) -> T { self - intrinsics::trunc(self) }

    pub fn powi(self, n: i32) -> T {
        // The usual exponents are small constants, and should leave no loop.
        if n == 2 { return self * self }
        if n == 3 { return self * (self * self) }
        // Not OpenCL's `pown`, which is slower, and overflows in other places than Rust's does.
        let power = power_by_squaring(self, n.unsigned_abs());
        if n < 0 { 1.0 / power } else { power }
    }

    pub fn div_euclid(self, rhs: T) -> T {
        let quotient = intrinsics::trunc(self / rhs);
        if !(self % rhs < 0.0) { quotient } else if rhs > 0.0 { quotient - 1.0 } else { quotient + 1.0 }
    }

    pub fn rem_euclid(self, rhs: T) -> T {
        let remainder = self % rhs;
        if remainder < 0.0 { remainder + intrinsics::abs(rhs) } else { remainder }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FpCategory {
    Nan,
    Infinite,
    Zero,
    Subnormal,
    Normal,
}
