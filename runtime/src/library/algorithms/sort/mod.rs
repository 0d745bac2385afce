//! A stable radix sort, a byte at a time from the lowest, between the buffer and a scratch copy.

mod counted;
mod digit;
pub(super) mod key;
mod sweep;
mod tile;

use counted::{Known, count_digits, scatter_chunks};
use digit::{Digit, RADIX, Values};
use sweep::{COUNTED, LookBack, MAX_KEYS, count_all_digits, start_digits, sweep_tiles};
use tile::tile_len;

use super::arguments::same_length;
use super::bits::{Order, as_bits};
use super::gather::fits_words;
use super::scan_exclusive;
use super::strategy::Strategy;
use oxcl::{__launch_groups, Arg, AsSliceMut, Integer, Kernel, Number, Result, Slice, SliceMut, Work};

/// Sorts in ascending order, and floats as by [`f32::total_cmp`].
pub fn sort<T: Number>(mut keys: impl AsSliceMut<T>) -> Result<()> {
    let keys = keys.as_slice_mut();
    let mut nothing = keys.device().uninit::<u8>(0)?;
    sort_bytes(keys, nothing.slice_mut(..), u32::MAX)
}

/// Sorts `keys` as [`sort`] does, and moves each value with its key. Equal keys keep their order.
pub fn sort_pairs<K: Number, V>(mut keys: impl AsSliceMut<K>, mut values: impl AsSliceMut<V>) -> Result<()> {
    let (keys, values) = (keys.as_slice_mut(), values.as_slice_mut());
    same_length(keys.len(), values.len())?;
    sort_bytes(keys, values.cast(), u32::MAX)
}

/// Sorts by the lowest `bits` of the keys. `values` has the same number of bytes for each.
pub(super) fn sort_bytes<T: Number>(keys: SliceMut<T>, values: SliceMut<u8>, bits: u32) -> Result<()> {
    if keys.len() < 2 {
        return Ok(());
    }
    let passes = bits.div_ceil(8).min(size_of::<T>() as u32);
    let sweeps = Strategy::of(keys.device()) == Strategy::LookBack && keys.len() <= MAX_KEYS;
    match const { size_of::<T>() } {
        4 if sweeps => by_sweeps::<u32>(keys.cast(), values, Order::of::<T>(), passes),
        8 if sweeps => by_sweeps::<u64>(keys.cast(), values, Order::of::<T>(), passes),
        _ => as_bits!(T, K => by_counts::<K>(keys.cast(), values, Order::of::<T>(), passes)),
    }
}

/// What one pass reads and writes.
struct Pass<'a, K> {
    digit: Digit<K>,
    keys: Slice<'a, K>,
    out: SliceMut<'a, K>,
    values: Arg<Values<'a>>,
}

fn back_and_forth<K: Integer>(
    mut keys: SliceMut<K>,
    mut values: SliceMut<u8>,
    order: Order<K>,
    passes: u32,
    mut run: impl FnMut(Pass<K>) -> Result<()>,
) -> Result<()> {
    let (dev, size) = (keys.device().clone(), values.len() / keys.len());
    let (mut spare_keys, mut spare_values) = (dev.uninit::<K>(keys.len())?, dev.uninit::<u8>(values.len())?);
    let has_words = fits_words(values.slice(..), size);
    let (no_input, mut no_output) = (dev.uninit::<u8>(0)?, dev.uninit::<u8>(0)?);
    for pass in 0..passes {
        let (keys, out, from, to) = match pass % 2 {
            0 => (keys.slice(..), spare_keys.slice_mut(..), values.slice(..), spare_values.slice_mut(..)),
            _ => (spare_keys.slice(..), keys.slice_mut(..), spare_values.slice(..), values.slice_mut(..)),
        };
        // Values move as words where their size and their start allow, and the other pair is then empty.
        let (none, nowhere) = (no_input.slice(..), no_output.slice_mut(..));
        let (width, words, bytes, words_out, bytes_out) =
            if has_words { (size / 4, from, none, to, nowhere) } else { (size, none, from, nowhere, to) };
        let values = Arg::<Values> { words: words.cast(), bytes, words_out: words_out.cast(), bytes_out, width };
        run(Pass { digit: Digit { order, shift: pass * 8 }, keys, out, values })?;
    }
    if passes % 2 == 1 {
        keys.copy_from(&spare_keys)?;
        values.copy_from(&spare_values)?;
    }
    Ok(())
}

fn by_counts<K: Integer>(keys: SliceMut<K>, values: SliceMut<u8>, order: Order<K>, passes: u32) -> Result<()>
where
    count_digits<K, 1>: Kernel,
    count_digits<K, 256>: Kernel,
    scatter_chunks<K, 1>: Kernel,
    scatter_chunks<K, 256>: Kernel,
{
    /// A chunk has 4 KiB of counts, which must stay small beside its keys.
    const MIN_CHUNK_BYTES: usize = 1 << 16;
    const CHUNKS_PER_UNIT: usize = 32;
    let dev = &keys.device().clone();
    let chunk =
        keys.len().div_ceil(dev.properties().compute_units * CHUNKS_PER_UNIT).max(MIN_CHUNK_BYTES / size_of::<K>());
    let chunk = chunk.next_multiple_of(tile_len::<K, Known>());
    let chunks = keys.len().div_ceil(chunk);
    let (mut counts, mut starts) = (dev.uninit(chunks * RADIX)?, dev.uninit(chunks * RADIX)?);
    back_and_forth(keys, values, order, passes, |Pass { digit, keys, out, values }| {
        __launch_groups!(count_digits[K](dev, chunks, keys, chunk, digit, &mut counts))?;
        scan_exclusive(&counts, &mut starts)?;
        __launch_groups!(scatter_chunks[K](dev, chunks, keys, chunk, digit, &starts, out, values))
    })
}

fn by_sweeps<K: Integer>(keys: SliceMut<K>, values: SliceMut<u8>, order: Order<K>, passes: u32) -> Result<()>
where
    count_all_digits<K>: Kernel,
    sweep_tiles<K>: Kernel,
{
    let (dev, tiles) = (&keys.device().clone(), keys.len().div_ceil(tile_len::<K, LookBack>()));
    let (mut starts, mut states) = (dev.uninit(size_of::<K>() * RADIX)?, dev.uninit(tiles * RADIX)?);
    starts.fill(0)?;
    count_all_digits::<K>::launch(dev, Work::groups(keys.len().div_ceil(COUNTED)), &keys, order, &mut starts)?;
    start_digits::launch(dev, starts.len(), &mut starts)?;
    back_and_forth(keys, values, order, passes, |Pass { digit, keys, out, values }| {
        states.fill(0)?;
        sweep_tiles::<K>::launch(dev, Work::groups(tiles), keys, &mut states, digit, &starts, out, values)
    })
}

/// Sorts by the key that the closure gives for each element: `sort_by_key!(x, [captures], |v: T| -> K { … })`.
///
/// `K` is a number, a tuple, a `Reverse` or another [`SortKey`](crate::algorithms::SortKey).
///
/// Elements with equal keys keep their order. The keys are computed once, and take scratch memory twice over.
///
/// ```
/// # use oxcl::algorithms::sort_by_key;
/// # let dev = oxcl::Device::best()?;
/// let mut points = dev.upload(&[[3.0f32, 4.0], [0.0, -1.0], [1.0, 1.0]])?;
/// sort_by_key!(&mut points, |p: [f32; 2]| -> f32 { p[0].hypot(p[1]) })?;
/// assert_eq!(points.to_vec()?, [[0.0, -1.0], [1.0, 1.0], [3.0, 4.0]]);
/// # Ok::<(), oxcl::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __sort_by_key {
    ($x:expr, $([$($captures:tt)*],)? $(move)? |$v:tt: $type:ty| -> $key:ty $body:block $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::AsSliceMut as _;
        type __OxclWords = [::core::primitive::u32; $crate::algorithms::__private::words_in::<$key>()];
        match $x.as_slice_mut() {
            __oxcl_x => $crate::__map!(&__oxcl_x, $([$($captures)*],)? |__oxcl_element: $type| -> __OxclWords {
                $crate::algorithms::__private::to_words::<$key, _>((|$v: $type| -> $key { $body })(__oxcl_element))
            })
            .and_then(|mut __oxcl_keys| {
                $crate::algorithms::__private::sort_by_words::<$key>(__oxcl_keys.as_slice_mut().cast(), __oxcl_x.cast())
            }),
        }
    }};
    ($x:expr, $([$($captures:tt)*],)? $(move)? |$v:tt: $type:ty| $body:expr $(,)?) => {
        $crate::__sort_by_key!($x, $([$($captures)*],)? |$v: $type| -> $type { $body })
    };
    ($x:expr, $($closure:tt)*) => {
        $crate::__closure!(__sort_by_key($x,) $($closure)*)
    };
}

/// One instance of each kernel, for the snapshots.
#[cfg(feature = "_test-hooks")]
pub(super) const SOURCES: &[(&str, &str)] = {
    use key::read_column;
    sources![count_digits<u32, 256>, scatter_chunks<u32, 1>, count_all_digits<u32>, start_digits, sweep_tiles<u32>, read_column]
};
