//! `Wrapping`. Every operator wraps here already, so it only passes them on.

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Wrapping<T>(pub T);

impl<T: Integer> Wrapping<T> {
    pub fn reverse_bits(self) -> Self { Wrapping(self.0.reverse_bits()) }
}

impl<T: Integer> Add for Wrapping<T> {
    type Output = Self;

    fn add(self, rhs: Self) -> Self { Wrapping(self.0 + rhs.0) }
}
impl<T: Integer> AddAssign for Wrapping<T> { fn add_assign(&mut self, rhs: Self) { *self = *self + rhs } }
impl<T: Integer> AddAssign<T> for Wrapping<T> { fn add_assign(&mut self, rhs: T) { *self = *self + Wrapping(rhs) } }

impl<T: Integer> Sub for Wrapping<T> {
    type Output = Self;

    fn sub(self, rhs: Self) -> Self { Wrapping(self.0 - rhs.0) }
}
impl<T: Integer> SubAssign for Wrapping<T> { fn sub_assign(&mut self, rhs: Self) { *self = *self - rhs } }
impl<T: Integer> SubAssign<T> for Wrapping<T> { fn sub_assign(&mut self, rhs: T) { *self = *self - Wrapping(rhs) } }

impl<T: Integer> Mul for Wrapping<T> {
    type Output = Self;

    fn mul(self, rhs: Self) -> Self { Wrapping(self.0 * rhs.0) }
}
impl<T: Integer> MulAssign for Wrapping<T> { fn mul_assign(&mut self, rhs: Self) { *self = *self * rhs } }
impl<T: Integer> MulAssign<T> for Wrapping<T> { fn mul_assign(&mut self, rhs: T) { *self = *self * Wrapping(rhs) } }

impl<T: Integer> Div for Wrapping<T> {
    type Output = Self;

    fn div(self, rhs: Self) -> Self { Wrapping(self.0.wrapping_div(rhs.0)) }
}
impl<T: Integer> DivAssign for Wrapping<T> { fn div_assign(&mut self, rhs: Self) { *self = *self / rhs } }
impl<T: Integer> DivAssign<T> for Wrapping<T> { fn div_assign(&mut self, rhs: T) { *self = *self / Wrapping(rhs) } }

impl<T: Integer> Rem for Wrapping<T> {
    type Output = Self;

    fn rem(self, rhs: Self) -> Self { Wrapping(self.0.wrapping_rem(rhs.0)) }
}
impl<T: Integer> RemAssign for Wrapping<T> { fn rem_assign(&mut self, rhs: Self) { *self = *self % rhs } }
impl<T: Integer> RemAssign<T> for Wrapping<T> { fn rem_assign(&mut self, rhs: T) { *self = *self % Wrapping(rhs) } }

impl<T: Integer> BitAnd for Wrapping<T> {
    type Output = Self;

    fn bitand(self, rhs: Self) -> Self { Wrapping(self.0 & rhs.0) }
}
impl<T: Integer> BitAndAssign for Wrapping<T> { fn bitand_assign(&mut self, rhs: Self) { *self = *self & rhs } }
impl<T: Integer> BitAndAssign<T> for Wrapping<T> {
    fn bitand_assign(&mut self, rhs: T) { *self = *self & Wrapping(rhs) }
}

impl<T: Integer> BitOr for Wrapping<T> {
    type Output = Self;

    fn bitor(self, rhs: Self) -> Self { Wrapping(self.0 | rhs.0) }
}
impl<T: Integer> BitOrAssign for Wrapping<T> { fn bitor_assign(&mut self, rhs: Self) { *self = *self | rhs } }
impl<T: Integer> BitOrAssign<T> for Wrapping<T> { fn bitor_assign(&mut self, rhs: T) { *self = *self | Wrapping(rhs) } }

impl<T: Integer> BitXor for Wrapping<T> {
    type Output = Self;

    fn bitxor(self, rhs: Self) -> Self { Wrapping(self.0 ^ rhs.0) }
}
impl<T: Integer> BitXorAssign for Wrapping<T> { fn bitxor_assign(&mut self, rhs: Self) { *self = *self ^ rhs } }
impl<T: Integer> BitXorAssign<T> for Wrapping<T> {
    fn bitxor_assign(&mut self, rhs: T) { *self = *self ^ Wrapping(rhs) }
}

impl<T: Integer> Shl<usize> for Wrapping<T> {
    type Output = Self;

    fn shl(self, n: usize) -> Self { Wrapping(self.0 << n) }
}
impl<T: Integer> ShlAssign<usize> for Wrapping<T> { fn shl_assign(&mut self, n: usize) { self.0 <<= n } }

impl<T: Integer> Shr<usize> for Wrapping<T> {
    type Output = Self;

    fn shr(self, n: usize) -> Self { Wrapping(self.0 >> n) }
}
impl<T: Integer> ShrAssign<usize> for Wrapping<T> { fn shr_assign(&mut self, n: usize) { self.0 >>= n } }

impl<T: Integer> Neg for Wrapping<T> { type Output = Self; fn neg(self) -> Self { Wrapping(-self.0) } }
impl<T: Integer> Not for Wrapping<T> { type Output = Self; fn not(self) -> Self { Wrapping(!self.0) } }

impl<T: Integer> Sum for Wrapping<T> {
    fn sum<I: Iterator<Item = Self>>(items: I) -> Self { items.fold(Wrapping(T::ZERO), |sum, x| sum + x) }
}

impl<T: Integer> Product for Wrapping<T> {
    fn product<I: Iterator<Item = Self>>(items: I) -> Self { items.fold(Wrapping(T::ONE), |product, x| product * x) }
}
