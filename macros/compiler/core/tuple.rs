//! Comparing, cloning and defaulting tuples, of up to eight fields.

impl Clone for () { fn clone(&self) {} }
impl Default for () { fn default() {} }
impl PartialEq for () { fn eq(&self, _: &()) -> bool { true } }
impl Eq for () {}
impl PartialOrd for () { fn partial_cmp(&self, _: &()) -> Option<Ordering> { Some(Ordering::Equal) } }
impl Ord for () { fn cmp(&self, _: &()) -> Ordering { Ordering::Equal } }

impl<A: Clone> Clone for (A,) {
    fn clone(&self) -> Self { (A::clone(&self.0),) }
}
impl<A: Default> Default for (A,) {
    fn default() -> Self { (A::default(),) }
}
impl<A: PartialEq> PartialEq for (A,) {
    fn eq(&self, other: &Self) -> bool { self.0 == other.0 }
}
impl<A: Eq> Eq for (A,) {}
impl<A: PartialOrd> PartialOrd for (A,) {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> { A::partial_cmp(&self.0, &other.0) }
}
impl<A: Ord> Ord for (A,) {
    fn cmp(&self, other: &Self) -> Ordering { A::cmp(&self.0, &other.0) }
}

impl<A: Clone, B: Clone> Clone for (A, B) {
    fn clone(&self) -> Self { (A::clone(&self.0), B::clone(&self.1)) }
}
impl<A: Default, B: Default> Default for (A, B) {
    fn default() -> Self { (A::default(), B::default()) }
}
impl<A: PartialEq, B: PartialEq> PartialEq for (A, B) {
    fn eq(&self, other: &Self) -> bool { self.0 == other.0 && self.1 == other.1 }
}
impl<A: Eq, B: Eq> Eq for (A, B) {}
impl<A: PartialOrd, B: PartialOrd> PartialOrd for (A, B) {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match A::partial_cmp(&self.0, &other.0) { Some(Ordering::Equal) => {} order => return order }
        B::partial_cmp(&self.1, &other.1)
    }
}
impl<A: Ord, B: Ord> Ord for (A, B) {
    fn cmp(&self, other: &Self) -> Ordering {
        match A::cmp(&self.0, &other.0) { Ordering::Equal => {} order => return order }
        B::cmp(&self.1, &other.1)
    }
}

impl<A: Clone, B: Clone, C: Clone> Clone for (A, B, C) {
    fn clone(&self) -> Self { (A::clone(&self.0), B::clone(&self.1), C::clone(&self.2)) }
}
impl<A: Default, B: Default, C: Default> Default for (A, B, C) {
    fn default() -> Self { (A::default(), B::default(), C::default()) }
}
impl<A: PartialEq, B: PartialEq, C: PartialEq> PartialEq for (A, B, C) {
    fn eq(&self, other: &Self) -> bool { self.0 == other.0 && self.1 == other.1 && self.2 == other.2 }
}
impl<A: Eq, B: Eq, C: Eq> Eq for (A, B, C) {}
impl<A: PartialOrd, B: PartialOrd, C: PartialOrd> PartialOrd for (A, B, C) {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match A::partial_cmp(&self.0, &other.0) { Some(Ordering::Equal) => {} order => return order }
        match B::partial_cmp(&self.1, &other.1) { Some(Ordering::Equal) => {} order => return order }
        C::partial_cmp(&self.2, &other.2)
    }
}
impl<A: Ord, B: Ord, C: Ord> Ord for (A, B, C) {
    fn cmp(&self, other: &Self) -> Ordering {
        match A::cmp(&self.0, &other.0) { Ordering::Equal => {} order => return order }
        match B::cmp(&self.1, &other.1) { Ordering::Equal => {} order => return order }
        C::cmp(&self.2, &other.2)
    }
}

impl<A: Clone, B: Clone, C: Clone, D: Clone> Clone for (A, B, C, D) {
    fn clone(&self) -> Self { (A::clone(&self.0), B::clone(&self.1), C::clone(&self.2), D::clone(&self.3)) }
}
impl<A: Default, B: Default, C: Default, D: Default> Default for (A, B, C, D) {
    fn default() -> Self { (A::default(), B::default(), C::default(), D::default()) }
}
impl<A: PartialEq, B: PartialEq, C: PartialEq, D: PartialEq> PartialEq for (A, B, C, D) {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1 == other.1 && self.2 == other.2 && self.3 == other.3
    }
}
impl<A: Eq, B: Eq, C: Eq, D: Eq> Eq for (A, B, C, D) {}
impl<A: PartialOrd, B: PartialOrd, C: PartialOrd, D: PartialOrd> PartialOrd for (A, B, C, D) {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match A::partial_cmp(&self.0, &other.0) { Some(Ordering::Equal) => {} order => return order }
        match B::partial_cmp(&self.1, &other.1) { Some(Ordering::Equal) => {} order => return order }
        match C::partial_cmp(&self.2, &other.2) { Some(Ordering::Equal) => {} order => return order }
        D::partial_cmp(&self.3, &other.3)
    }
}
impl<A: Ord, B: Ord, C: Ord, D: Ord> Ord for (A, B, C, D) {
    fn cmp(&self, other: &Self) -> Ordering {
        match A::cmp(&self.0, &other.0) { Ordering::Equal => {} order => return order }
        match B::cmp(&self.1, &other.1) { Ordering::Equal => {} order => return order }
        match C::cmp(&self.2, &other.2) { Ordering::Equal => {} order => return order }
        D::cmp(&self.3, &other.3)
    }
}

impl<A: Clone, B: Clone, C: Clone, D: Clone, E: Clone> Clone for (A, B, C, D, E) {
    fn clone(&self) -> Self {
        (A::clone(&self.0), B::clone(&self.1), C::clone(&self.2), D::clone(&self.3), E::clone(&self.4))
    }
}
impl<A: Default, B: Default, C: Default, D: Default, E: Default> Default for (A, B, C, D, E) {
    fn default() -> Self { (A::default(), B::default(), C::default(), D::default(), E::default()) }
}
impl<A: PartialEq, B: PartialEq, C: PartialEq, D: PartialEq, E: PartialEq> PartialEq for (A, B, C, D, E) {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1 == other.1 && self.2 == other.2 && self.3 == other.3 && self.4 == other.4
    }
}
impl<A: Eq, B: Eq, C: Eq, D: Eq, E: Eq> Eq for (A, B, C, D, E) {}
impl<A: PartialOrd, B: PartialOrd, C: PartialOrd, D: PartialOrd, E: PartialOrd> PartialOrd for (A, B, C, D, E) {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match A::partial_cmp(&self.0, &other.0) { Some(Ordering::Equal) => {} order => return order }
        match B::partial_cmp(&self.1, &other.1) { Some(Ordering::Equal) => {} order => return order }
        match C::partial_cmp(&self.2, &other.2) { Some(Ordering::Equal) => {} order => return order }
        match D::partial_cmp(&self.3, &other.3) { Some(Ordering::Equal) => {} order => return order }
        E::partial_cmp(&self.4, &other.4)
    }
}
impl<A: Ord, B: Ord, C: Ord, D: Ord, E: Ord> Ord for (A, B, C, D, E) {
    fn cmp(&self, other: &Self) -> Ordering {
        match A::cmp(&self.0, &other.0) { Ordering::Equal => {} order => return order }
        match B::cmp(&self.1, &other.1) { Ordering::Equal => {} order => return order }
        match C::cmp(&self.2, &other.2) { Ordering::Equal => {} order => return order }
        match D::cmp(&self.3, &other.3) { Ordering::Equal => {} order => return order }
        E::cmp(&self.4, &other.4)
    }
}

impl<A: Clone, B: Clone, C: Clone, D: Clone, E: Clone, F: Clone> Clone for (A, B, C, D, E, F) {
    fn clone(&self) -> Self {
        (A::clone(&self.0), B::clone(&self.1), C::clone(&self.2), D::clone(&self.3), E::clone(&self.4),
        F::clone(&self.5))
    }
}
impl<A: Default, B: Default, C: Default, D: Default, E: Default, F: Default> Default for (A, B, C, D, E, F) {
    fn default() -> Self { (A::default(), B::default(), C::default(), D::default(), E::default(), F::default()) }
}
impl<A, B, C, D, E, F> PartialEq for (A, B, C, D, E, F)
where A: PartialEq, B: PartialEq, C: PartialEq, D: PartialEq, E: PartialEq, F: PartialEq
{
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1 == other.1 && self.2 == other.2 && self.3 == other.3 && self.4 == other.4 && self.5
        == other.5
    }
}
impl<A: Eq, B: Eq, C: Eq, D: Eq, E: Eq, F: Eq> Eq for (A, B, C, D, E, F) {}
impl<A, B, C, D, E, F> PartialOrd for (A, B, C, D, E, F)
where A: PartialOrd, B: PartialOrd, C: PartialOrd, D: PartialOrd, E: PartialOrd, F: PartialOrd
{
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match A::partial_cmp(&self.0, &other.0) { Some(Ordering::Equal) => {} order => return order }
        match B::partial_cmp(&self.1, &other.1) { Some(Ordering::Equal) => {} order => return order }
        match C::partial_cmp(&self.2, &other.2) { Some(Ordering::Equal) => {} order => return order }
        match D::partial_cmp(&self.3, &other.3) { Some(Ordering::Equal) => {} order => return order }
        match E::partial_cmp(&self.4, &other.4) { Some(Ordering::Equal) => {} order => return order }
        F::partial_cmp(&self.5, &other.5)
    }
}
impl<A: Ord, B: Ord, C: Ord, D: Ord, E: Ord, F: Ord> Ord for (A, B, C, D, E, F) {
    fn cmp(&self, other: &Self) -> Ordering {
        match A::cmp(&self.0, &other.0) { Ordering::Equal => {} order => return order }
        match B::cmp(&self.1, &other.1) { Ordering::Equal => {} order => return order }
        match C::cmp(&self.2, &other.2) { Ordering::Equal => {} order => return order }
        match D::cmp(&self.3, &other.3) { Ordering::Equal => {} order => return order }
        match E::cmp(&self.4, &other.4) { Ordering::Equal => {} order => return order }
        F::cmp(&self.5, &other.5)
    }
}

impl<A: Clone, B: Clone, C: Clone, D: Clone, E: Clone, F: Clone, G: Clone> Clone for (A, B, C, D, E, F, G) {
    fn clone(&self) -> Self {
        (A::clone(&self.0), B::clone(&self.1), C::clone(&self.2), D::clone(&self.3), E::clone(&self.4),
        F::clone(&self.5), G::clone(&self.6))
    }
}
impl<A, B, C, D, E, F, G> Default for (A, B, C, D, E, F, G)
where A: Default, B: Default, C: Default, D: Default, E: Default, F: Default, G: Default
{
    fn default() -> Self {
        (A::default(), B::default(), C::default(), D::default(), E::default(), F::default(), G::default())
    }
}
impl<A, B, C, D, E, F, G> PartialEq for (A, B, C, D, E, F, G)
where A: PartialEq, B: PartialEq, C: PartialEq, D: PartialEq, E: PartialEq, F: PartialEq, G: PartialEq
{
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1 == other.1 && self.2 == other.2 && self.3 == other.3 && self.4 == other.4 && self.5
        == other.5 && self.6 == other.6
    }
}
impl<A: Eq, B: Eq, C: Eq, D: Eq, E: Eq, F: Eq, G: Eq> Eq for (A, B, C, D, E, F, G) {}
impl<A, B, C, D, E, F, G> PartialOrd for (A, B, C, D, E, F, G)
where A: PartialOrd, B: PartialOrd, C: PartialOrd, D: PartialOrd, E: PartialOrd, F: PartialOrd, G: PartialOrd
{
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match A::partial_cmp(&self.0, &other.0) { Some(Ordering::Equal) => {} order => return order }
        match B::partial_cmp(&self.1, &other.1) { Some(Ordering::Equal) => {} order => return order }
        match C::partial_cmp(&self.2, &other.2) { Some(Ordering::Equal) => {} order => return order }
        match D::partial_cmp(&self.3, &other.3) { Some(Ordering::Equal) => {} order => return order }
        match E::partial_cmp(&self.4, &other.4) { Some(Ordering::Equal) => {} order => return order }
        match F::partial_cmp(&self.5, &other.5) { Some(Ordering::Equal) => {} order => return order }
        G::partial_cmp(&self.6, &other.6)
    }
}
impl<A: Ord, B: Ord, C: Ord, D: Ord, E: Ord, F: Ord, G: Ord> Ord for (A, B, C, D, E, F, G) {
    fn cmp(&self, other: &Self) -> Ordering {
        match A::cmp(&self.0, &other.0) { Ordering::Equal => {} order => return order }
        match B::cmp(&self.1, &other.1) { Ordering::Equal => {} order => return order }
        match C::cmp(&self.2, &other.2) { Ordering::Equal => {} order => return order }
        match D::cmp(&self.3, &other.3) { Ordering::Equal => {} order => return order }
        match E::cmp(&self.4, &other.4) { Ordering::Equal => {} order => return order }
        match F::cmp(&self.5, &other.5) { Ordering::Equal => {} order => return order }
        G::cmp(&self.6, &other.6)
    }
}

impl<A, B, C, D, E, F, G, H> Clone for (A, B, C, D, E, F, G, H)
where A: Clone, B: Clone, C: Clone, D: Clone, E: Clone, F: Clone, G: Clone, H: Clone
{
    fn clone(&self) -> Self {
        (A::clone(&self.0), B::clone(&self.1), C::clone(&self.2), D::clone(&self.3), E::clone(&self.4),
        F::clone(&self.5), G::clone(&self.6), H::clone(&self.7))
    }
}
impl<A, B, C, D, E, F, G, H> Default for (A, B, C, D, E, F, G, H)
where A: Default, B: Default, C: Default, D: Default, E: Default, F: Default, G: Default, H: Default
{
    fn default() -> Self {
        (A::default(), B::default(), C::default(), D::default(), E::default(), F::default(), G::default(), H::default())
    }
}
impl<A, B, C, D, E, F, G, H> PartialEq for (A, B, C, D, E, F, G, H)
where A: PartialEq, B: PartialEq, C: PartialEq, D: PartialEq, E: PartialEq, F: PartialEq, G: PartialEq, H: PartialEq
{
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1 == other.1 && self.2 == other.2 && self.3 == other.3 && self.4 == other.4 && self.5
        == other.5 && self.6 == other.6 && self.7 == other.7
    }
}
impl<A: Eq, B: Eq, C: Eq, D: Eq, E: Eq, F: Eq, G: Eq, H: Eq> Eq for (A, B, C, D, E, F, G, H) {}
impl<A, B, C, D, E, F, G, H> PartialOrd for (A, B, C, D, E, F, G, H)
where A: PartialOrd, B: PartialOrd, C: PartialOrd, D: PartialOrd, E: PartialOrd, F: PartialOrd, G: PartialOrd,
    H: PartialOrd
{
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match A::partial_cmp(&self.0, &other.0) { Some(Ordering::Equal) => {} order => return order }
        match B::partial_cmp(&self.1, &other.1) { Some(Ordering::Equal) => {} order => return order }
        match C::partial_cmp(&self.2, &other.2) { Some(Ordering::Equal) => {} order => return order }
        match D::partial_cmp(&self.3, &other.3) { Some(Ordering::Equal) => {} order => return order }
        match E::partial_cmp(&self.4, &other.4) { Some(Ordering::Equal) => {} order => return order }
        match F::partial_cmp(&self.5, &other.5) { Some(Ordering::Equal) => {} order => return order }
        match G::partial_cmp(&self.6, &other.6) { Some(Ordering::Equal) => {} order => return order }
        H::partial_cmp(&self.7, &other.7)
    }
}
impl<A: Ord, B: Ord, C: Ord, D: Ord, E: Ord, F: Ord, G: Ord, H: Ord> Ord for (A, B, C, D, E, F, G, H) {
    fn cmp(&self, other: &Self) -> Ordering {
        match A::cmp(&self.0, &other.0) { Ordering::Equal => {} order => return order }
        match B::cmp(&self.1, &other.1) { Ordering::Equal => {} order => return order }
        match C::cmp(&self.2, &other.2) { Ordering::Equal => {} order => return order }
        match D::cmp(&self.3, &other.3) { Ordering::Equal => {} order => return order }
        match E::cmp(&self.4, &other.4) { Ordering::Equal => {} order => return order }
        match F::cmp(&self.5, &other.5) { Ordering::Equal => {} order => return order }
        match G::cmp(&self.6, &other.6) { Ordering::Equal => {} order => return order }
        H::cmp(&self.7, &other.7)
    }
}
