//! The operator traits. Operators on primitives are built in: these impls serve references and generic code.

pub trait Add<Rhs = Self> { type Output; fn add(self, rhs: Rhs) -> Self::Output; }
pub trait AddAssign<Rhs = Self> { fn add_assign(&mut self, rhs: Rhs); }
impl<T: Number> Add<T> for T { type Output = T; fn add(self, rhs: T) -> T { self + rhs } }
impl<T: Number> Add<&T> for T { type Output = T; fn add(self, rhs: &T) -> T { self + *rhs } }
impl<T: Number> Add<T> for &T { type Output = T; fn add(self, rhs: T) -> T { *self + rhs } }
impl<T: Number> Add<&T> for &T { type Output = T; fn add(self, rhs: &T) -> T { *self + *rhs } }
impl<T: Number> AddAssign<T> for T { fn add_assign(&mut self, rhs: T) { *self += rhs } }
impl<T: Number> AddAssign<&T> for T { fn add_assign(&mut self, rhs: &T) { *self += *rhs } }

pub trait Sub<Rhs = Self> { type Output; fn sub(self, rhs: Rhs) -> Self::Output; }
pub trait SubAssign<Rhs = Self> { fn sub_assign(&mut self, rhs: Rhs); }
impl<T: Number> Sub<T> for T { type Output = T; fn sub(self, rhs: T) -> T { self - rhs } }
impl<T: Number> Sub<&T> for T { type Output = T; fn sub(self, rhs: &T) -> T { self - *rhs } }
impl<T: Number> Sub<T> for &T { type Output = T; fn sub(self, rhs: T) -> T { *self - rhs } }
impl<T: Number> Sub<&T> for &T { type Output = T; fn sub(self, rhs: &T) -> T { *self - *rhs } }
impl<T: Number> SubAssign<T> for T { fn sub_assign(&mut self, rhs: T) { *self -= rhs } }
impl<T: Number> SubAssign<&T> for T { fn sub_assign(&mut self, rhs: &T) { *self -= *rhs } }

pub trait Mul<Rhs = Self> { type Output; fn mul(self, rhs: Rhs) -> Self::Output; }
pub trait MulAssign<Rhs = Self> { fn mul_assign(&mut self, rhs: Rhs); }
impl<T: Number> Mul<T> for T { type Output = T; fn mul(self, rhs: T) -> T { self * rhs } }
impl<T: Number> Mul<&T> for T { type Output = T; fn mul(self, rhs: &T) -> T { self * *rhs } }
impl<T: Number> Mul<T> for &T { type Output = T; fn mul(self, rhs: T) -> T { *self * rhs } }
impl<T: Number> Mul<&T> for &T { type Output = T; fn mul(self, rhs: &T) -> T { *self * *rhs } }
impl<T: Number> MulAssign<T> for T { fn mul_assign(&mut self, rhs: T) { *self *= rhs } }
impl<T: Number> MulAssign<&T> for T { fn mul_assign(&mut self, rhs: &T) { *self *= *rhs } }

pub trait Div<Rhs = Self> { type Output; fn div(self, rhs: Rhs) -> Self::Output; }
pub trait DivAssign<Rhs = Self> { fn div_assign(&mut self, rhs: Rhs); }
impl<T: Number> Div<T> for T { type Output = T; fn div(self, rhs: T) -> T { self / rhs } }
impl<T: Number> Div<&T> for T { type Output = T; fn div(self, rhs: &T) -> T { self / *rhs } }
impl<T: Number> Div<T> for &T { type Output = T; fn div(self, rhs: T) -> T { *self / rhs } }
impl<T: Number> Div<&T> for &T { type Output = T; fn div(self, rhs: &T) -> T { *self / *rhs } }
impl<T: Number> DivAssign<T> for T { fn div_assign(&mut self, rhs: T) { *self /= rhs } }
impl<T: Number> DivAssign<&T> for T { fn div_assign(&mut self, rhs: &T) { *self /= *rhs } }

pub trait Rem<Rhs = Self> { type Output; fn rem(self, rhs: Rhs) -> Self::Output; }
pub trait RemAssign<Rhs = Self> { fn rem_assign(&mut self, rhs: Rhs); }
impl<T: Number> Rem<T> for T { type Output = T; fn rem(self, rhs: T) -> T { self % rhs } }
impl<T: Number> Rem<&T> for T { type Output = T; fn rem(self, rhs: &T) -> T { self % *rhs } }
impl<T: Number> Rem<T> for &T { type Output = T; fn rem(self, rhs: T) -> T { *self % rhs } }
impl<T: Number> Rem<&T> for &T { type Output = T; fn rem(self, rhs: &T) -> T { *self % *rhs } }
impl<T: Number> RemAssign<T> for T { fn rem_assign(&mut self, rhs: T) { *self %= rhs } }
impl<T: Number> RemAssign<&T> for T { fn rem_assign(&mut self, rhs: &T) { *self %= *rhs } }

pub trait BitAnd<Rhs = Self> { type Output; fn bitand(self, rhs: Rhs) -> Self::Output; }
pub trait BitAndAssign<Rhs = Self> { fn bitand_assign(&mut self, rhs: Rhs); }
impl<T: Integer> BitAnd<T> for T { type Output = T; fn bitand(self, rhs: T) -> T { self & rhs } }
impl<T: Integer> BitAnd<&T> for T { type Output = T; fn bitand(self, rhs: &T) -> T { self & *rhs } }
impl<T: Integer> BitAnd<T> for &T { type Output = T; fn bitand(self, rhs: T) -> T { *self & rhs } }
impl<T: Integer> BitAnd<&T> for &T { type Output = T; fn bitand(self, rhs: &T) -> T { *self & *rhs } }
impl<T: Integer> BitAndAssign<T> for T { fn bitand_assign(&mut self, rhs: T) { *self &= rhs } }
impl<T: Integer> BitAndAssign<&T> for T { fn bitand_assign(&mut self, rhs: &T) { *self &= *rhs } }
impl BitAnd<bool> for bool { type Output = bool; fn bitand(self, rhs: bool) -> bool { self & rhs } }
impl BitAnd<&bool> for bool { type Output = bool; fn bitand(self, rhs: &bool) -> bool { self & *rhs } }
impl BitAnd<bool> for &bool { type Output = bool; fn bitand(self, rhs: bool) -> bool { *self & rhs } }
impl BitAnd<&bool> for &bool { type Output = bool; fn bitand(self, rhs: &bool) -> bool { *self & *rhs } }
impl BitAndAssign<bool> for bool { fn bitand_assign(&mut self, rhs: bool) { *self &= rhs } }
impl BitAndAssign<&bool> for bool { fn bitand_assign(&mut self, rhs: &bool) { *self &= *rhs } }

pub trait BitOr<Rhs = Self> { type Output; fn bitor(self, rhs: Rhs) -> Self::Output; }
pub trait BitOrAssign<Rhs = Self> { fn bitor_assign(&mut self, rhs: Rhs); }
impl<T: Integer> BitOr<T> for T { type Output = T; fn bitor(self, rhs: T) -> T { self | rhs } }
impl<T: Integer> BitOr<&T> for T { type Output = T; fn bitor(self, rhs: &T) -> T { self | *rhs } }
impl<T: Integer> BitOr<T> for &T { type Output = T; fn bitor(self, rhs: T) -> T { *self | rhs } }
impl<T: Integer> BitOr<&T> for &T { type Output = T; fn bitor(self, rhs: &T) -> T { *self | *rhs } }
impl<T: Integer> BitOrAssign<T> for T { fn bitor_assign(&mut self, rhs: T) { *self |= rhs } }
impl<T: Integer> BitOrAssign<&T> for T { fn bitor_assign(&mut self, rhs: &T) { *self |= *rhs } }
impl BitOr<bool> for bool { type Output = bool; fn bitor(self, rhs: bool) -> bool { self | rhs } }
impl BitOr<&bool> for bool { type Output = bool; fn bitor(self, rhs: &bool) -> bool { self | *rhs } }
impl BitOr<bool> for &bool { type Output = bool; fn bitor(self, rhs: bool) -> bool { *self | rhs } }
impl BitOr<&bool> for &bool { type Output = bool; fn bitor(self, rhs: &bool) -> bool { *self | *rhs } }
impl BitOrAssign<bool> for bool { fn bitor_assign(&mut self, rhs: bool) { *self |= rhs } }
impl BitOrAssign<&bool> for bool { fn bitor_assign(&mut self, rhs: &bool) { *self |= *rhs } }

pub trait BitXor<Rhs = Self> { type Output; fn bitxor(self, rhs: Rhs) -> Self::Output; }
pub trait BitXorAssign<Rhs = Self> { fn bitxor_assign(&mut self, rhs: Rhs); }
impl<T: Integer> BitXor<T> for T { type Output = T; fn bitxor(self, rhs: T) -> T { self ^ rhs } }
impl<T: Integer> BitXor<&T> for T { type Output = T; fn bitxor(self, rhs: &T) -> T { self ^ *rhs } }
impl<T: Integer> BitXor<T> for &T { type Output = T; fn bitxor(self, rhs: T) -> T { *self ^ rhs } }
impl<T: Integer> BitXor<&T> for &T { type Output = T; fn bitxor(self, rhs: &T) -> T { *self ^ *rhs } }
impl<T: Integer> BitXorAssign<T> for T { fn bitxor_assign(&mut self, rhs: T) { *self ^= rhs } }
impl<T: Integer> BitXorAssign<&T> for T { fn bitxor_assign(&mut self, rhs: &T) { *self ^= *rhs } }
impl BitXor<bool> for bool { type Output = bool; fn bitxor(self, rhs: bool) -> bool { self ^ rhs } }
impl BitXor<&bool> for bool { type Output = bool; fn bitxor(self, rhs: &bool) -> bool { self ^ *rhs } }
impl BitXor<bool> for &bool { type Output = bool; fn bitxor(self, rhs: bool) -> bool { *self ^ rhs } }
impl BitXor<&bool> for &bool { type Output = bool; fn bitxor(self, rhs: &bool) -> bool { *self ^ *rhs } }
impl BitXorAssign<bool> for bool { fn bitxor_assign(&mut self, rhs: bool) { *self ^= rhs } }
impl BitXorAssign<&bool> for bool { fn bitxor_assign(&mut self, rhs: &bool) { *self ^= *rhs } }

pub trait Shl<Rhs = Self> { type Output; fn shl(self, rhs: Rhs) -> Self::Output; }
pub trait ShlAssign<Rhs = Self> { fn shl_assign(&mut self, rhs: Rhs); }
impl<T: Integer, N: Integer> Shl<N> for T { type Output = T; fn shl(self, rhs: N) -> T { self << rhs } }
impl<T: Integer, N: Integer> Shl<&N> for T { type Output = T; fn shl(self, rhs: &N) -> T { self << *rhs } }
impl<T: Integer, N: Integer> Shl<N> for &T { type Output = T; fn shl(self, rhs: N) -> T { *self << rhs } }
impl<T: Integer, N: Integer> Shl<&N> for &T { type Output = T; fn shl(self, rhs: &N) -> T { *self << *rhs } }
impl<T: Integer, N: Integer> ShlAssign<N> for T { fn shl_assign(&mut self, rhs: N) { *self <<= rhs } }
impl<T: Integer, N: Integer> ShlAssign<&N> for T { fn shl_assign(&mut self, rhs: &N) { *self <<= *rhs } }

pub trait Shr<Rhs = Self> { type Output; fn shr(self, rhs: Rhs) -> Self::Output; }
pub trait ShrAssign<Rhs = Self> { fn shr_assign(&mut self, rhs: Rhs); }
impl<T: Integer, N: Integer> Shr<N> for T { type Output = T; fn shr(self, rhs: N) -> T { self >> rhs } }
impl<T: Integer, N: Integer> Shr<&N> for T { type Output = T; fn shr(self, rhs: &N) -> T { self >> *rhs } }
impl<T: Integer, N: Integer> Shr<N> for &T { type Output = T; fn shr(self, rhs: N) -> T { *self >> rhs } }
impl<T: Integer, N: Integer> Shr<&N> for &T { type Output = T; fn shr(self, rhs: &N) -> T { *self >> *rhs } }
impl<T: Integer, N: Integer> ShrAssign<N> for T { fn shr_assign(&mut self, rhs: N) { *self >>= rhs } }
impl<T: Integer, N: Integer> ShrAssign<&N> for T { fn shr_assign(&mut self, rhs: &N) { *self >>= *rhs } }

pub trait Neg { type Output; fn neg(self) -> Self::Output; }
impl<T: Number> Neg for T { type Output = T; fn neg(self) -> T { -self } }
impl<T: Number> Neg for &T { type Output = T; fn neg(self) -> T { -*self } }

pub trait Not { type Output; fn not(self) -> Self::Output; }
impl<T: Integer> Not for T { type Output = T; fn not(self) -> T { !self } }
impl<T: Integer> Not for &T { type Output = T; fn not(self) -> T { !*self } }
impl Not for bool { type Output = bool; fn not(self) -> bool { !self } }
impl Not for &bool { type Output = bool; fn not(self) -> bool { !*self } }
