//! What only signed integers have.

impl<T: Signed> T {
    pub fn cast_unsigned(self) -> T::AsUnsigned { self as T::AsUnsigned }
    pub fn is_positive(self) -> bool { self > 0 }
    pub fn is_negative(self) -> bool { self < 0 }
    pub fn signum(self) -> T { if self < 0 { -1 } else if self > 0 { 1 } else { 0 } }
    pub fn unchecked_neg(self) -> T { -self }
    pub fn saturating_neg(self) -> T { saturated(self.overflowing_neg(), false) }
    pub fn checked_isqrt(self) -> Option<T> { (self >= 0).then(|| self.isqrt()) }

    // Not OpenCL's `abs`: PoCL folds comparisons with `abs(INT_MIN)` wrongly.
    pub fn abs(self) -> T { if self < 0 { -self } else { self } }
    pub fn wrapping_abs(self) -> T { self.abs() }
    pub fn unsigned_abs(self) -> T::AsUnsigned { self.abs() as T::AsUnsigned }
    pub fn overflowing_abs(self) -> (T, bool) { (self.abs(), self == T::MIN) }
    pub fn checked_abs(self) -> Option<T> { checked(self.overflowing_abs()) }
    pub fn saturating_abs(self) -> T { saturated(self.overflowing_abs(), false) }
    pub fn strict_abs(self) -> T { if self < 0 { self.strict_neg() } else { self } }

    pub fn overflowing_add_unsigned(self, rhs: T::AsUnsigned) -> (T, bool) {
        let (sum, overflowed) = self.overflowing_add(rhs as T);
        (sum, overflowed != ((rhs as T) < 0))
    }

    pub fn wrapping_add_unsigned(self, rhs: T::AsUnsigned) -> T { self + rhs as T }
    pub fn checked_add_unsigned(self, rhs: T::AsUnsigned) -> Option<T> { checked(self.overflowing_add_unsigned(rhs)) }
    pub fn strict_add_unsigned(self, rhs: T::AsUnsigned) -> T { strict_sum(self.overflowing_add_unsigned(rhs)) }

    pub fn saturating_add_unsigned(self, rhs: T::AsUnsigned) -> T {
        saturated(self.overflowing_add_unsigned(rhs), false)
    }

    pub fn overflowing_sub_unsigned(self, rhs: T::AsUnsigned) -> (T, bool) {
        let (difference, overflowed) = self.overflowing_sub(rhs as T);
        (difference, overflowed != ((rhs as T) < 0))
    }

    pub fn wrapping_sub_unsigned(self, rhs: T::AsUnsigned) -> T { self - rhs as T }
    pub fn checked_sub_unsigned(self, rhs: T::AsUnsigned) -> Option<T> { checked(self.overflowing_sub_unsigned(rhs)) }
    pub fn strict_sub_unsigned(self, rhs: T::AsUnsigned) -> T { strict_difference(self.overflowing_sub_unsigned(rhs)) }

    pub fn saturating_sub_unsigned(self, rhs: T::AsUnsigned) -> T {
        saturated(self.overflowing_sub_unsigned(rhs), true)
    }
}
