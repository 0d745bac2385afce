//! Running totals.

pub(super) mod kernel;

use kernel::{ONE_PASS_CHUNK, scan_chunk, scan_in_one_pass};
use oxcl::prelude::*;

use super::arguments::same_length;
use super::bits::as_summand;
use super::reduce::{Totals, sums};
use super::strategy::Strategy;
use super::tile::{CHUNK, GROUP, Sizes};
use oxcl::{__launch_groups, AsSlice, AsSliceMut, Number, Result, Slice, SliceMut};

/// Launches a kernel on this many chunks: the input, the total before each chunk, whether to be inclusive, the output.
pub type Scans<'k, T> = &'k dyn Fn(usize, Slice<T>, Slice<T>, bool, SliceMut<T>) -> Result<()>;

/// Scans in three passes: the chunks' totals, a scan of those, and then the chunks.
pub fn scan<T>(x: Slice<T>, inclusive: bool, out: SliceMut<T>, totals: Totals<T, T>, scans: Scans<T>) -> Result<()> {
    same_length(x.len(), out.len())?;
    let chunks = x.len().div_ceil(Sizes::<T, T>::CHUNK);
    if chunks <= 1 {
        return scans(chunks, x, x.slice(..0), inclusive, out);
    }
    let (own, mut starts) = (totals(x, chunks)?, x.uninit_like(chunks)?);
    scan(own.slice(..), false, starts.slice_mut(..), totals, scans)?;
    scans(chunks, x, starts.slice(..), inclusive, out)
}

#[kernel(T = [u8, u16, u32, u64, u128, f32, f64], ITEMS = [1, 256], local_size = ITEMS)]
fn scan_chunks<T: oxcl::Number, const ITEMS: usize>(x: &[T], starts: &[T], inclusive: bool, out: &mut [T]) {
    scan_chunk::<T, ITEMS>(x, starts, inclusive, out, T::ZERO, |a, b| a + b);
}

/// Floats are left out, since their sums would depend on how far each group happens to look back.
#[kernel(local_size = GROUP)]
fn scan_words(x: &[u32], states: &[Atomic<u64>], inclusive: bool, out: &mut [u32]) {
    scan_in_one_pass(x, states, inclusive, out);
}

/// Sets `out[i]` to the sum of the elements before `x[i]`. Integers wrap.
pub fn scan_exclusive<T: Number>(x: impl AsSlice<T>, mut out: impl AsSliceMut<T>) -> Result<()> {
    scan_numbers(x.as_slice(), false, out.as_slice_mut())
}

/// Sets `out[i]` to the sum of `x[i]` and the elements before it. Integers wrap.
pub fn scan_inclusive<T: Number>(x: impl AsSlice<T>, mut out: impl AsSliceMut<T>) -> Result<()> {
    scan_numbers(x.as_slice(), true, out.as_slice_mut())
}

fn scan_numbers<T: Number>(x: Slice<T>, inclusive: bool, out: SliceMut<T>) -> Result<()> {
    let (dev, chunks) = (x.device(), x.len().div_ceil(ONE_PASS_CHUNK));
    if const { size_of::<T>() == 4 && !T::IS_FLOAT } && x.len() > CHUNK && Strategy::of(dev) == Strategy::LookBack {
        same_length(x.len(), out.len())?;
        let mut states = dev.uninit(chunks)?;
        states.fill(0)?;
        return scan_words::launch(dev, Work::groups(chunks), x.cast(), &mut states, inclusive, out.cast());
    }
    as_summand!(T, S => scan(
        x.cast::<S>(),
        inclusive,
        out.cast(),
        &sums,
        &|chunks, x, starts, inclusive, out| __launch_groups!(scan_chunks[S](dev, chunks, x, starts, inclusive, out)),
    ))
}

/// Sets `out[i]` to the combination of the elements before `x[i]`:
/// `scan_exclusive!(x, out, identity, [captures], |a: T, b: T| …)`.
///
/// The operator is as for [`reduce!`](crate::algorithms::reduce!).
#[doc(hidden)]
#[macro_export]
macro_rules! __scan_exclusive {
    ($($arguments:tt)*) => {
        $crate::__scan!(false, $($arguments)*)
    };
}

/// Sets `out[i]` to the combination of the elements up to `x[i]`:
/// `scan_inclusive!(x, out, identity, [captures], |a: T, b: T| …)`.
///
/// The operator is as for [`reduce!`](crate::algorithms::reduce!).
///
/// ```
/// # use oxcl::algorithms::scan_inclusive;
/// # let dev = oxcl::Device::best()?;
/// let (x, mut highest) = (dev.upload(&[2, 7, 1, 8])?, dev.zeros(4)?);
/// scan_inclusive!(&x, &mut highest, i32::MIN, |a: i32, b: i32| a.max(b))?;
/// assert_eq!(highest.to_vec()?, [2, 7, 7, 8]);
/// # Ok::<(), oxcl::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __scan_inclusive {
    ($($arguments:tt)*) => {
        $crate::__scan!(true, $($arguments)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __scan {
    (@ $inclusive:expr, $x:expr, $out:expr, $identity:expr, [$($capture:ident: $captured:ty),* $(,)?], $type:ty, $op:expr $(,)?) => {{
        #[$crate::kernel(__OXCL_ITEMS = [1, 256], local_size = __OXCL_ITEMS)]
        fn __oxcl_scan_chunks<const __OXCL_ITEMS: ::core::primitive::usize>(
            __oxcl_x: &[$type],
            __oxcl_starts: &[$type],
            __oxcl_inclusive: ::core::primitive::bool,
            __oxcl_out: &mut [$type],
            __oxcl_identity: $type,
            $($capture: $captured),*
        ) {
            $crate::algorithms::__private::scan_chunk::<$type, __OXCL_ITEMS>(
                __oxcl_x,
                __oxcl_starts,
                __oxcl_inclusive,
                __oxcl_out,
                __oxcl_identity,
                $crate::algorithms::__private::operator::<$type>($op),
            );
        }
        let __oxcl_identity: $type = $identity;
        #[allow(unused_imports)]
        use $crate::AsSliceMut as _;
        match ($crate::AsSlice::as_slice(&$x), $out.as_slice_mut()) {
            (__oxcl_x, __oxcl_out) => $crate::algorithms::__private::scan(
                __oxcl_x,
                $inclusive,
                __oxcl_out,
                &$crate::__totals!(
                    @ __oxcl_identity, [$($capture: $captured),*], $type => $type, |__oxcl_element| __oxcl_element, $op
                ),
                &|__oxcl_chunks, __oxcl_x, __oxcl_starts, __oxcl_inclusive, __oxcl_out| {
                    $crate::__launch_groups!(__oxcl_scan_chunks[] for ($type, $type) (
                        __oxcl_x.device(), __oxcl_chunks, __oxcl_x, __oxcl_starts, __oxcl_inclusive, __oxcl_out, __oxcl_identity
                        $(, $capture)*
                    ))
                },
            ),
        }
    }};
    ($inclusive:expr, $x:expr, $out:expr, $identity:expr, $([$($captures:tt)*],)? $(move)? |$a:tt: $type:ty, $($op:tt)*) => {
        $crate::__scan!(@ $inclusive, $x, $out, $identity, [$($($captures)*)?], $type, |$a: $type, $($op)*)
    };
    ($inclusive:expr, $x:expr, $out:expr, $identity:expr, $($closure:tt)*) => {
        $crate::__closure!(__scan($inclusive, $x, $out, $identity,) $($closure)*)
    };
}

/// One instance of each kernel, for the snapshots.
#[cfg(feature = "_test-hooks")]
pub(super) const SOURCES: &[(&str, &str)] = sources![scan_chunks<f32, 1>, scan_words];
