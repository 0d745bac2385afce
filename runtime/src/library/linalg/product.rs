//! A matrix times a matrix, with one tile of the result for each group.

use oxcl::prelude::*;
use oxcl::tile::{Scalar, Tile, Transposed};
use oxcl::{Feature, KernelInfo, Number, Pending, Result, SliceMut, View2};

use super::arrange::{Movable, Operand};

/// Groups go down this many tiles before they go across, so that those which run together share their operands in the cache.
const BAND: usize = 16;
/// An operand that is not aligned is copied first, if each of its elements takes part in this many sums.
const WORTH_A_COPY: usize = 128;

/// The shape of a product, and how far apart the rows of its operands start.
#[oxcl::device]
#[derive(Clone, Copy)]
pub struct Sizes {
    m: usize,
    k: usize,
    n: usize,
    a_pitch: usize,
    b_pitch: usize,
}

/// Matrix number `index` of some that follow each other.
fn nth<T>(all: &[T], index: usize, (rows, columns): (usize, usize), pitch: usize) -> Option<View2<&[T]>> {
    View2::try_with_pitch(all.get(index * rows * pitch..)?, (rows, columns), pitch)
}

/// A group's work. Lengths that do not fit end it, where a fault would cost every launch a wait for the device.
fn tile_of_product<
    T: Scalar,
    const M: usize,
    const N: usize,
    const K: usize,
    const STAGES: usize,
    const TURNS: bool,
>(
    a: &[T],
    b: &[T],
    c: &mut [T],
    Sizes { m, k, n, a_pitch, b_pitch }: Sizes,
) -> Option<()> {
    let (down, across) = (m.div_ceil(M).max(1), n.div_ceil(N).max(1));
    let (tiles, in_band) = ((down * across).max(1), (BAND * across).max(1));
    let (index, tile) = (group_id(0) / tiles, group_id(0) % tiles);
    let first = tile / in_band * BAND;
    let height = (down - first).clamp(1, BAND);
    let corner = ((first + tile % in_band % height) * M, tile % in_band / height * N);

    let (a, mut sums) = (nth(a, index, (m, k), a_pitch)?, Tile::<T, M, N>::zero());
    let mut c = View2::try_with_pitch(c.get_mut(index * m * n..)?, (m, n), n)?;
    let b = nth(b, index, if TURNS { (n, k) } else { (k, n) }, b_pitch)?;
    match b.shape() {
        (_, depth) if TURNS && depth == a.shape().1 => sums.add_product::<K, STAGES>(a, Transposed(b), corner),
        (depth, _) if !TURNS && depth == a.shape().1 => sums.add_product::<K, STAGES>(a, b, corner),
        _ => return None,
    }
    // The zeros that fill the last block turn -0 into 0, and whether there are any depends on `K`.
    sums.store_with(&mut c, corner, |_, sum| sum + <T::Sum as Number>::ZERO);
    Some(())
}

type Enqueue<T> = fn(&Device, Work, Operand<T>, Operand<T>, SliceMut<T>, Sizes) -> Result<Pending>;

/// One instance of the kernel. All of a type add in the same order.
pub struct Instance<T> {
    info: KernelInfo,
    tile: (usize, usize),
    local_bytes: usize,
    /// Whether the instance takes `b` transposed.
    turns: bool,
    enqueue: Enqueue<T>,
}

pub trait Tiled: Scalar {
    /// The largest tile comes first, and the last suits any device.
    const INSTANCES: &[Instance<Self>];
}

pub fn run<T: Tiled + Movable>(a: Operand<T>, b: Operand<T>, mut c: SliceMut<T>) -> Result<()> {
    let (dev, (m, k), (_, n)) = (a.elements.device(), a.shape, b.shape);
    let has_units = dev.supports(Feature::MatrixUnits);
    let is_slow = |operand: &Operand<T>, uses: usize| has_units && !operand.is_aligned() && uses >= WORTH_A_COPY;
    // Plain code reads `b` along its rows.
    let can_turn = has_units && T::INSTANCES.iter().any(|instance| instance.turns);
    let (mut room_for_a, mut room_for_b) = (None, None);
    let a = if a.is_transposed || is_slow(&a, n) { a.arranged(&mut room_for_a)? } else { a };
    let b = if b.is_transposed && !can_turn || is_slow(&b, m) { b.arranged(&mut room_for_b)? } else { b };

    let sizes = Sizes { m, k, n, a_pitch: a.pitch, b_pitch: b.pitch };
    let groups = |instance: &Instance<T>| a.count * m.div_ceil(instance.tile.0) * n.div_ceil(instance.tile.1);
    let candidates = candidates(dev, b.is_transposed, (m, k, n), groups);
    let infos: Vec<KernelInfo> = candidates.iter().map(|instance| instance.info).collect();
    let enqueue = |chosen: usize| {
        let instance = candidates[chosen];
        (instance.enqueue)(dev, Work::groups(groups(instance)), a, b, c.slice_mut(..), sizes)
    };
    oxcl::fastest(dev, &infos, &[a.count, m, k, n], enqueue).map(drop)
}

/// The instances that are worth a try, with the likeliest first.
fn candidates<T: Tiled>(
    dev: &Device,
    turns: bool,
    (m, k, n): (usize, usize, usize),
    groups: impl Fn(&Instance<T>) -> usize,
) -> Vec<&'static Instance<T>> {
    let device = dev.properties();
    let mut all: Vec<_> = T::INSTANCES.iter().filter(|instance| instance.turns == turns).collect();
    let smallest = all.pop();
    // The large tiles are made for a GPU's registers.
    all.retain(|it| device.kind == oxcl::DeviceKind::Gpu && it.local_bytes <= device.declared_local_memory);
    all.extend(smallest);
    let suits = |it: &&Instance<T>| {
        let (rows, columns) = it.tile;
        // A group that has a compute unit to itself hides nothing behind another, which only a long product makes up for.
        let is_alone = 2 * it.local_bytes > device.declared_local_memory && it.local_bytes > device.local_memory;
        2 * m > rows && 2 * n > columns && 2 * groups(it) >= device.compute_units && (!is_alone || k >= 1024)
    };
    // Few groups wait for each block in turn, unless they have many stages.
    let otherwise = || all.iter().position(|it| k >= 256 && Some(it.tile) == smallest.map(|it| it.tile));
    let first = all.iter().position(suits).or_else(otherwise).unwrap_or(all.len() - 1);
    all[..=first].rotate_right(1);
    all
}

macro_rules! tiled {
    ($module:ident: $type:ty, $([$m:literal, $n:literal, $k:literal, $stages:literal, $items:literal, $turns:literal],)*) => {
        mod $module {
            use super::*;

            #[kernel((M, N, K, STAGES, ITEMS, TURNS) = [$(($m, $n, $k, $stages, $items, $turns)),*], local_size = ITEMS)]
            fn matmul<const M: usize, const N: usize, const K: usize, const STAGES: usize, const ITEMS: usize, const TURNS: bool>(
                a: &[$type],
                b: &[$type],
                c: &mut [$type],
                sizes: Sizes,
            ) {
                tile_of_product::<$type, M, N, K, STAGES, TURNS>(a, b, c, sizes);
            }

            impl Tiled for $type {
                const INSTANCES: &[Instance<Self>] = &[$(Instance {
                    info: matmul::<$m, $n, $k, $stages, $items, $turns>::INFO,
                    tile: ($m, $n),
                    local_bytes: ($m + $n) * $k * $stages * size_of::<Self>(),
                    turns: $turns,
                    enqueue: |dev, work, a, b, c, sizes| {
                        matmul::<$m, $n, $k, $stages, $items, $turns>::enqueue(dev, work, a.elements, b.elements, c, sizes)
                    },
                }),*];
            }
        }
    };
}

#[cfg(feature = "half")]
macro_rules! tiled_halves {
    ($module:ident: $type:ty) => {
        tiled! { $module: $type,
            [128, 256, 64, 4, 256, false],
            [128, 256, 64, 4, 256, true],
            [128, 128, 32, 3, 128, false],
            [128, 128, 32, 3, 128, true],
            [64, 64, 64, 4, 128, false],
            [64, 64, 64, 4, 128, true],
            [64, 64, 32, 2, 128, false],
            [64, 64, 32, 2, 128, true],
        }
    };
}

tiled! { single: f32, [256, 128, 32, 3, 256, false], [128, 64, 32, 2, 128, false], [64, 64, 16, 2, 64, false], }
tiled! { double: f64, [64, 64, 16, 2, 64, false], [32, 32, 16, 2, 32, false], }
#[cfg(feature = "half")]
tiled_halves!(binary16: half::f16);
#[cfg(feature = "half")]
tiled_halves!(brain: half::bf16);
