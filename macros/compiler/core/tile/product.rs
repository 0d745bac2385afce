// Products of blocks, in three ways: by groups of four warps on the matrix units, by single warps on them, or in plain code.
//
// Each way adds the products of a sum in the order of their depth, so no shape of tile changes a result.

struct Stages<const COUNT: usize>;

impl<const COUNT: usize> Stages<COUNT> {
    const ARE_ALLOWED: bool = COUNT >= 2 && COUNT <= 8;
}

fn on_warpgroups<T: Scalar, const M: usize>() -> bool {
    T::__FORMAT != 0 && tile_items::<M>() % 128 == 0 && intrinsics::has_warpgroups()
}

impl<T: Scalar, const M: usize, const N: usize> Tile<T, M, N> {
    pub fn add_product<const K: usize, const STAGES: usize>(&mut self, a: impl Operand<T>, b: impl Operand<T>, at: (usize, usize)) {
        self.pipeline::<_, _, K, STAGES>(&a, &b, at)
    }

    /// Later blocks arrive while one is multiplied. Warpgroups also start on a block before they have finished the last.
    fn pipeline<A: Operand<T>, B: Operand<T>, const K: usize, const STAGES: usize>(&mut self, a: &A, b: &B, (top, left): (usize, usize)) {
        intrinsics::require_shape(Stages::<STAGES>::ARE_ALLOWED, "a product has 2 to 8 stages");
        intrinsics::meet();
        require_one_corner((top, left));
        let (depth, rows) = (turned(A::__IS_TRANSPOSED, a.__matrix().__parts().1).1, turned(B::__IS_TRANSPOSED, b.__matrix().__parts().1).0);
        assert!(depth == rows, "cannot multiply a matrix of {depth} columns by one of {rows} rows");
        #[local]
        let lefts: [Block<T, M, K>; STAGES] = uninit();
        #[local]
        let rights: [Block<T, K, N>; STAGES] = uninit();
        let stage = |slot: u32| {
            let left = Stage::<T, A, M, K>(intrinsics::offset(intrinsics::start(&lefts), slot as usize), PhantomData);
            (left, Stage::<T, B, K, N>(intrinsics::offset(intrinsics::start(&rights), slot as usize), PhantomData))
        };
        let (a, b) = (Stored::<T>::of(a.__matrix()), Stored::<T>::of(b.__matrix()));
        let fetch = |slot: u32, first: usize| {
            if first < depth {
                let (x, y) = stage(slot);
                panels_of::<T, _, M, K>(&x).fetch(a, turned(A::__IS_TRANSPOSED, (top, first)), tile_items::<M>());
                panels_of::<T, _, K, N>(&y).fetch(b, turned(B::__IS_TRANSPOSED, (first, left)), tile_items::<M>());
            }
            commit_copies();
        };
        let overlaps = STAGES > 3 && on_warpgroups::<T, M>();
        let (stages, ahead) = (STAGES as u32, STAGES as u32 - if overlaps { 2 } else { 1 });

        intrinsics::barrier();
        for slot in 0..ahead { fetch(slot, slot as usize * K) }
        if on_warpgroups::<T, M>() { self.pin() }
        let mut slot = 0u32;
        for step in 0..depth / K + (depth % K != 0) as usize {
            if overlaps { await_copies::<STAGES, 3>() } else { await_copies::<STAGES, 2>() }
            intrinsics::barrier();
            let (x, y) = stage(slot);
            if on_warpgroups::<T, M>() { self.start_on_warpgroups::<_, _, K>(&x, &y) }
            fetch(if slot + ahead < stages { slot + ahead } else { slot + ahead - stages }, (step + ahead as usize) * K);
            if overlaps {
                intrinsics::await_products(1);
            } else if on_warpgroups::<T, M>() {
                intrinsics::await_products(0);
            } else {
                self.multiply::<_, _, K>(&x, &y);
            }
            slot = if slot + 1 < stages { slot + 1 } else { 0 };
        }
        if on_warpgroups::<T, M>() { self.finish_on_warpgroups() }
        intrinsics::barrier();
    }

    pub fn add_block_product<const K: usize>(&mut self, a: impl Factor<T, M, K>, b: impl Factor<T, K, N>) {
        intrinsics::meet();
        intrinsics::require_shared(a.__start());
        intrinsics::require_shared(b.__start());
        if on_warpgroups::<T, M>() {
            self.pin();
            self.start_on_warpgroups::<_, _, K>(&a, &b);
            self.finish_on_warpgroups();
        } else {
            self.multiply::<_, _, K>(&a, &b);
        }
    }

    pub fn add_tile_product<const K: usize>(&mut self, a: &Tile<T, M, K>, b: impl Factor<T, K, N>) {
        intrinsics::meet();
        intrinsics::require_shared(b.__start());
        if on_matrix_units::<T>() { return self.multiply_from_registers::<_, K>(a, &b) }
        #[local]
        let block: Block<T, M, K> = uninit();
        for own in 0..own_rows::<M>() {
            for column in 0..K / 4 {
                *block.panels().element(row_of::<T, M>(own), column_of::<T>(column)) = T::from_sum(*a.sum(own, column));
            }
        }
        intrinsics::barrier();
        self.multiply_plainly::<_, _, K>(&&block, &b);
        intrinsics::barrier();
    }

    fn multiply<A: Factor<T, M, K>, B: Factor<T, K, N>, const K: usize>(&mut self, a: &A, b: &B) {
        if !on_matrix_units::<T>() { return self.multiply_plainly::<A, B, K>(a, b) }
        for step in 0..K / 16 {
            let fragments: [u32; 8] = intrinsics::undefined();
            for strip in 0..own_rows::<M>() / 2 {
                let from = fragment_row::<T, A, M, K>(a, tile_item() / 32 * 16, (rows_to::<M>(2 * strip), step as u32 * 16));
                intrinsics::load_fragments(A::__IS_TRANSPOSED, word(&fragments, strip * 4), from);
            }
            self.step_on_warps::<B, K>(word(&fragments, 0), b, step);
        }
    }

    /// An item reads a chunk of each of its rows of `a` at a time, and runs of a chunk from `b`.
    fn multiply_plainly<A: Factor<T, M, K>, B: Factor<T, K, N>, const K: usize>(&mut self, a: &A, b: &B) {
        let (len, row, first) = (chunk_len::<T>(), first_row::<T>(), first_column::<T>());
        for step in 0..K as u32 / len {
            let lefts: [T::Sum; 32] = intrinsics::undefined();
            let left = |own: usize, at: u32| intrinsics::offset(intrinsics::start(&lefts), own * len as usize + at as usize);
            for own in 0..own_rows::<M>() {
                for at in 0..len { *left(own, at) = element_of::<T, A, M, K>(a, (row, step * len), (rows_to::<M>(own), at)).to_sum() }
            }
            for at in 0..len {
                for column in 0..N / 4 {
                    let right = element_of::<T, B, K, N>(b, (step * len, first), (at, columns_to::<T>(column))).to_sum();
                    for turn in 0..own_rows::<M>() {
                        // Going down one column and up the next, each product has a factor of the last, which a GPU need not read again.
                        let own = if column % 2 == 0 { turn } else { own_rows::<M>() - 1 - turn };
                        *self.sum(own, column) = intrinsics::mul_add(*left(own, at), right, *self.sum(own, column));
                    }
                }
            }
        }
    }

    /// Adds 16 of the depth. `fragments` has four words of the left factor for each strip.
    fn step_on_warps<B: Factor<T, K, N>, const K: usize>(&mut self, fragments: &u32, b: &B, step: usize) {
        for part in 0..N / 16 {
            let rights: [u32; 4] = intrinsics::undefined();
            let from = fragment_row::<T, B, K, N>(b, 0, (step as u32 * 16, part as u32 * 16));
            intrinsics::load_fragments(!B::__IS_TRANSPOSED, word(&rights, 0), from);
            for strip in 0..own_rows::<M>() / 2 {
                for half in 0..2 {
                    let (upper, lower) = (self.sum(2 * strip, 4 * part + 2 * half), self.sum(2 * strip + 1, 4 * part + 2 * half));
                    intrinsics::warp_product(T::__FORMAT, upper, lower, intrinsics::offset(fragments, strip * 4), word(&rights, 2 * half));
                }
            }
        }
    }

    /// The units take a left factor in the order in which they give their sums, so it never leaves the registers.
    fn multiply_from_registers<B: Factor<T, K, N>, const K: usize>(&mut self, a: &Tile<T, M, K>, b: &B) {
        let (strips, fragments) = (own_rows::<M>() / 2, intrinsics::undefined::<[u32; K]>());
        for step in 0..K / 16 {
            for at in 0..strips * 4 {
                let (own, column) = (at / 4 * 2 + at % 2, step * 4 + at % 4 / 2 * 2);
                *word(&fragments, step * strips * 4 + at) = intrinsics::pack_pair(T::__FORMAT, *a.sum(own, column), *a.sum(own, column + 1));
            }
        }
        if !on_warpgroups::<T, M>() {
            for step in 0..K / 16 { self.step_on_warps::<B, K>(word(&fragments, step * strips * 4), b, step) }
            return;
        }
        self.pin();
        intrinsics::begin_products();
        for step in 0..K / 16 {
            for strip in 0..strips {
                let (sums, left) = (self.sum(2 * strip, 0), word(&fragments, (step * strips + strip) * 4));
                let (right, layout) = (element_of::<T, B, K, N>(b, (0, 0), (step as u32 * 16, 0)), descriptor(panels_of::<T, B, K, N>(b)));
                intrinsics::warpgroup_product_from_registers(T::__FORMAT, N, !B::__IS_TRANSPOSED, sums, left, right, layout);
            }
        }
        intrinsics::commit_products();
        self.finish_on_warpgroups();
    }

    fn start_on_warpgroups<A: Factor<T, M, K>, B: Factor<T, K, N>, const K: usize>(&mut self, a: &A, b: &B) {
        intrinsics::begin_products();
        for step in 0..K as u32 / 16 {
            for strip in 0..own_rows::<M>() / 2 {
                intrinsics::warpgroup_product(
                    T::__FORMAT,
                    N,
                    A::__IS_TRANSPOSED,
                    !B::__IS_TRANSPOSED,
                    self.sum(2 * strip, 0),
                    element_of::<T, A, M, K>(a, (tile_item() / 128 * 64, 0), (rows_to::<M>(2 * strip), step * 16)),
                    descriptor(panels_of::<T, A, M, K>(a)),
                    element_of::<T, B, K, N>(b, (0, 0), (step * 16, 0)),
                    descriptor(panels_of::<T, B, K, N>(b)),
                );
            }
        }
        intrinsics::commit_products();
    }

    fn finish_on_warpgroups(&mut self) {
        intrinsics::await_products(0);
        self.pin();
    }

    /// Keeps the driver from moving a use of the sums to where the units are at work on them.
    fn pin(&mut self) {
        for own in 0..own_rows::<M>() {
            for column in 0..N / 4 { intrinsics::pin(self.sum(own, column)) }
        }
    }
}

fn word(words: &[u32], at: usize) -> &mut u32 { intrinsics::offset(intrinsics::start(words), at) }

/// The chunk that this item names when its warp loads the square of 16 that is `by` past row `top`.
///
/// Eight items name each quarter, which go down and then across.
fn fragment_row<T: Scalar, F: Factor<T, R, C>, const R: usize, const C: usize>(factor: &F, top: u32, by: (u32, u32)) -> &T {
    let me = tile_item();
    let (row, column) = turned(F::__IS_TRANSPOSED, (top + me % 16 / 8 * 8, me % 32 / 16 * 8));
    panels_of::<T, F, R, C>(factor).element_past((row + me % 8, column), turned(F::__IS_TRANSPOSED, by))
}

/// PTX's matrix descriptor, without the address: the chunks from one panel to the next, those in eight rows, and their order.
fn descriptor<T: Scalar>(block: Panels<T>) -> u64 {
    let across = block.chunks_across() as u64;
    (block.rows as u64 * across) << 16u32 | (8 * across) << 32u32 | (8 / across) << 62u32
}
