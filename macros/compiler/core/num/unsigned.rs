//! What only unsigned integers have.

impl<T: Unsigned> T {
    pub fn cast_signed(self) -> T::AsSigned { self as T::AsSigned }
    pub fn div_ceil(self, rhs: T) -> T { self / rhs + (self % rhs != 0) as u8 as T }
    pub fn is_multiple_of(self, rhs: T) -> bool { if rhs == 0 { self == 0 } else { self % rhs == 0 } }
    pub fn is_power_of_two(self) -> bool { intrinsics::count_ones(self) == 1 }
    pub fn checked_next_power_of_two(self) -> Option<T> { Some(self.next_power_of_two()).filter(|power| *power != 0) }

    pub fn next_power_of_two(self) -> T {
        if self <= 1 { 1 } else { (T::MAX >> intrinsics::leading_zeros(self - 1)) + 1 }
    }

    pub fn next_multiple_of(self, rhs: T) -> T {
        let over = self % rhs;
        if over == 0 { self } else { self + (rhs - over) }
    }

    pub fn checked_next_multiple_of(self, rhs: T) -> Option<T> {
        if rhs == 0 { None } else { Some(self.next_multiple_of(rhs)).filter(|multiple| *multiple >= self) }
    }

    pub fn checked_signed_diff(self, rhs: T) -> Option<T::AsSigned> {
        let difference = (self - rhs) as T::AsSigned;
        checked((difference, (difference < 0) != (self < rhs)))
    }

    pub fn carrying_add(self, rhs: T, carry: bool) -> (T, bool) {
        let sum = self + rhs + carry as u8 as T;
        (sum, if carry { sum <= self } else { sum < self })
    }

    pub fn borrowing_sub(self, rhs: T, borrow: bool) -> (T, bool) {
        (self - rhs - borrow as u8 as T, if borrow { self <= rhs } else { self < rhs })
    }

    pub fn carrying_mul(self, rhs: T, carry: T) -> (T, T) {
        let low = self * rhs + carry;
        (low, intrinsics::mul_hi(self, rhs) + (low < carry) as u8 as T)
    }

    pub fn carrying_mul_add(self, rhs: T, carry: T, add: T) -> (T, T) {
        let (low, high) = self.carrying_mul(rhs, carry);
        (low + add, high + (low + add < add) as u8 as T)
    }

    pub fn overflowing_add_signed(self, rhs: T::AsSigned) -> (T, bool) {
        let (sum, overflowed) = self.overflowing_add(rhs as T);
        (sum, overflowed != (rhs < 0))
    }

    pub fn wrapping_add_signed(self, rhs: T::AsSigned) -> T { self + rhs as T }
    pub fn checked_add_signed(self, rhs: T::AsSigned) -> Option<T> { checked(self.overflowing_add_signed(rhs)) }
    pub fn strict_add_signed(self, rhs: T::AsSigned) -> T { strict_sum(self.overflowing_add_signed(rhs)) }
    pub fn saturating_add_signed(self, rhs: T::AsSigned) -> T { saturated(self.overflowing_add_signed(rhs), rhs < 0) }

    pub fn overflowing_sub_signed(self, rhs: T::AsSigned) -> (T, bool) {
        let (difference, overflowed) = self.overflowing_sub(rhs as T);
        (difference, overflowed != (rhs < 0))
    }

    pub fn wrapping_sub_signed(self, rhs: T::AsSigned) -> T { self - rhs as T }
    pub fn checked_sub_signed(self, rhs: T::AsSigned) -> Option<T> { checked(self.overflowing_sub_signed(rhs)) }
    pub fn strict_sub_signed(self, rhs: T::AsSigned) -> T { strict_difference(self.overflowing_sub_signed(rhs)) }
    pub fn saturating_sub_signed(self, rhs: T::AsSigned) -> T { saturated(self.overflowing_sub_signed(rhs), rhs > 0) }
}
