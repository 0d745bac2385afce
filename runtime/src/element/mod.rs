//! The types that can cross to a device.

#[allow(unsafe_code)]
pub(crate) mod bytes;

/// A type that a kernel can take by value: a number, `bool`, `char`, or an array or `#[device] #[repr(C)]` struct of such.
///
/// `#[device]` implements it.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}` by value",
    note = "it can take numbers, `bool`, `char`, arrays, and structs marked `#[device] #[repr(C)] #[derive(Clone, Copy)]`"
)]
pub trait Value: Copy + Send + Sync + 'static {
    /// Writes the fields where they lie in memory, and leaves the padding alone. `bytes` is as long as `Self`.
    #[doc(hidden)]
    fn store(&self, bytes: &mut [u8]);
}

/// A type that a [`Buffer`](crate::Buffer) can hold: a number, or an array or `#[device] #[repr(C)]` struct of such.
///
/// `#[device]` implements it.
///
/// # Safety
/// Every bit pattern must be a valid value, and `PADDED` must be true if any byte of the type belongs to no field.
#[allow(unsafe_code)]
#[diagnostic::on_unimplemented(
    message = "a buffer cannot hold `{Self}`",
    note = "it can hold numbers, arrays of them, and structs of them marked `#[device] #[repr(C)] #[derive(Clone, Copy)]`",
    note = "a kernel could write any bits there, so use `u8` for `bool` and `u32` for `char`"
)]
pub unsafe trait Element: Value {
    #[doc(hidden)]
    const PADDED: bool;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            #[inline]
            fn store(&self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_ne_bytes());
            }
        }

        #[allow(unsafe_code)]
        // SAFETY: any bits are a number, and all of them count.
        unsafe impl Element for $number {
            const PADDED: bool = false;
        }
    )*};
}

numbers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
#[cfg(feature = "half")]
numbers!(half::f16, half::bf16);

impl Value for bool {
    fn store(&self, bytes: &mut [u8]) {
        u8::from(*self).store(bytes);
    }
}

impl Value for char {
    fn store(&self, bytes: &mut [u8]) {
        u32::from(*self).store(bytes);
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        store_all(self, bytes);
    }
}

#[allow(unsafe_code)]
// SAFETY: an array is its elements, with nothing between them.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const PADDED: bool = T::PADDED;
}

#[inline]
fn store_all<T: Value>(values: &[T], bytes: &mut [u8]) {
    for (value, bytes) in values.iter().zip(bytes.chunks_exact_mut(size_of::<T>().max(1))) {
        value.store(bytes);
    }
}

/// Implements [`Value`] and [`Element`] for a struct, if its fields allow it: `[T: Copy] Pair<T> [T: Sync] { 0: T, 1: T }`.
///
/// The first brackets hold the generic parameters and the second the `where` clause. A bound under `for<'a>` may be false
/// without being an error.
#[doc(hidden)]
#[macro_export]
macro_rules! __element {
    ([$($generics:tt)*] $name:path [$($bounds:tt)*] { $($field:tt: $type:ty),* $(,)? }) => {
        impl<$($generics)*> $crate::Value for $name
        where
            for<'__any> Self: ::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync + 'static,
            $(for<'__any> $type: $crate::Value,)*
            $($bounds)*
        {
            #[inline]
            fn store(&self, _bytes: &mut [::core::primitive::u8]) {
                // This compiles only for a struct with exactly these fields, of exactly these types.
                let Self { $($field: _),* } = self;
                let _ = || Self { $($field: self.$field),* };
                $(
                    let _: *const *const $type = &(&raw const self.$field);
                    let start = ::core::mem::offset_of!(Self, $field);
                    <$type as $crate::Value>::store(&self.$field, &mut _bytes[start..][..::core::mem::size_of::<$type>()]);
                )*
            }
        }

        // SAFETY: the struct consists of these fields, which take any bits. It has no padding if they fill it.
        unsafe impl<$($generics)*> $crate::Element for $name
        where
            for<'__any> Self: $crate::Value,
            $(for<'__any> $type: $crate::Element,)*
            $($bounds)*
        {
            const PADDED: ::core::primitive::bool = ::core::mem::size_of::<Self>() != 0 $(+ ::core::mem::size_of::<$type>())*
                $(|| <$type as $crate::Element>::PADDED)*;
        }
    };
}

#[cfg(all(test, feature = "half"))]
mod tests {
    use half::f16;

    #[test]
    fn halves_are_stored_as_their_bits() -> crate::Result<()> {
        let mut buffer = crate::Device::best()?.filled(3, f16::from_f32(1.5))?;
        buffer.slice_mut(1..2).cast::<u16>().write(&[0xfc00])?;
        assert_eq!(buffer.to_vec()?, [1.5, f32::NEG_INFINITY, 1.5].map(f16::from_f32));
        Ok(())
    }
}
