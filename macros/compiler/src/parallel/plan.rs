//! What the stage decides: the kernels of a parallel function, and the edits that turn its body into the host's code.

use crate::Name;
use crate::lower::Assembly;
pub use crate::lower::InputId;
use crate::span::Span;
use crate::team::Teams;
use crate::types::Ty;

/// The plan of one parallel function, which serves all its instances.
#[derive(Default)]
pub struct Plan {
    pub kernels: Vec<Kernel>,
    /// The types whose layout on the device the host must know.
    pub layouts: Vec<Ty>,
    /// The changes to the function's tokens. Of two on the same tokens, the earlier is the outer.
    pub edits: Vec<(Extent, Edit)>,
    /// What `explain` lists, in the order of the text.
    pub events: Vec<Event>,
}

/// A run of the function's tokens, counted as [`leaves`](crate::resolve::leaves) lists them.
pub type Extent = std::ops::Range<usize>;
pub type KernelId = usize;
pub type LayoutId = usize;

/// A type or a path, as code in the function can write it.
pub type Spelling = String;

#[derive(Clone, PartialEq)]
pub struct Kernel {
    pub assembly: Assembly,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Required,
    /// A faster way to run rows, which not every closure allows. It is not compiled if that other kernel is.
    Teams(Teams, Option<KernelId>),
    /// A selection that waits for other groups. It is compiled only if this other kernel cannot fault.
    LooksBack(KernelId),
}

/// A line of what `explain` lists.
pub enum Event {
    /// A kernel, what it is for, and the chains that are fused into it.
    Kernel(KernelId, &'static str, Vec<Span>),
    /// A launch of the library's own kernels, and what it is for.
    Library(&'static str, Span),
    Wait(&'static str, Span),
    /// A wait that is needed only after a launch that can fault.
    Check(Span),
    /// A call of a parallel function that is not fused into this one.
    Call(Callee, Span),
}

#[derive(Clone)]
pub struct Callee {
    /// The type that has its launcher, and the start of its members' names.
    pub launcher: Spelling,
    pub prefix: String,
    /// The generic arguments of a member, as a turbofish.
    pub generics: Spelling,
}

/// A change to the function's own tokens.
pub enum Edit {
    /// Actions that come before a statement.
    Before(Vec<Action>),
    /// If that leaves the host `lacking` a variable, the name is declared all the same. A use is then rustc's error, and cannot
    /// reach an outer variable.
    Remove { lacking: Option<Extent> },
    /// What replaces a chain: the actions that are left to do there, and its value.
    Chain(Vec<Action>, Outcome),
    /// `slice[index]`, read.
    Get(Element),
    /// An assignment to an element or to a part of one. Only one that replaces the whole need not read it.
    Set {
        target: Extent,
        element: Element,
        /// The value, if Rust computes it before the place. It does unless the operator is overloaded.
        value: Option<Extent>,
        reads: bool,
    },
    /// A method of the runtime's that takes the place of one of a slice's or a `Vec`'s.
    Method { name: String, receiver: Extent, arguments: Vec<Extent>, transfer: Transfer },
    /// A closure of the host's that uses the device, and for each of its parameters whether that is the device's memory.
    Closure { body: Extent, takes_memory: Vec<bool> },
    /// The path `rayon::join`, where its closures use the device and so must stay on this thread.
    Join,
    /// `vec![value; len]`.
    Filled { value: Extent, len: Extent, codec: Codec },
    /// Elements that the host has, as a `Vec` on the device or, with `borrows`, as a slice there.
    Upload {
        codec: Codec,
        borrows: bool,
        /// The variable that keeps what is borrowed, if a temporary would not live long enough.
        room: Option<InputId>,
    },
    /// An upload of the `Vec` in an `Option` or a `Result`.
    UploadInside { codec: Codec, is_option: bool },
    /// A method's receiver comes with the number of references to look through, and whether to borrow it then, and how.
    Call { callee: Callee, receiver: Option<(Extent, usize, Option<bool>)>, arguments: Vec<Extent> },
    /// A slice that is a field of a struct.
    View,
    /// The type of a variable that holds the device's memory.
    Type,
}

/// How elements go between the host and the device.
pub enum Transfer {
    None,
    Reads(Codec),
    Writes(Codec),
}

pub struct Element {
    pub slice: Extent,
    pub index: Extent,
    pub codec: Codec,
    pub span: Span,
}

/// A statement of the host's.
pub enum Action {
    /// Stops if an earlier launch has faulted.
    Check,
    /// Looks for faults when the block ends, before the destructors of the variables so far can take it for a success.
    CheckAtExit,
    /// A statement that comes from further down.
    Moved(Extent),
    /// An empty variable, for an upload.
    Room(InputId),
    /// A reference to the value of an expression. One to a copy does not keep the expression's temporaries, such as a lock's guard.
    Hold {
        held: InputId,
        value: Extent,
        copies: bool,
    },
    /// Gives a closure in a variable the types that its calls in kernels gave it: those of its parameters, and of its result.
    Typed(Extent, Vec<Option<Spelling>>, Option<Spelling>),
    Take(InputId, Place, Form),
    Count(InputId, Length),
    /// A `Vec` with as many elements as the second input counts.
    Allocate(InputId, InputId, LayoutId),
    Launch(Launch),
}

#[derive(Clone)]
pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub enum Root {
    /// A variable, by the token that declares it.
    Variable(Extent),
    Held(InputId),
}

#[derive(Clone)]
pub enum Step {
    Deref,
    Field(Name),
    /// Follows a field that is a slice.
    View,
}

/// What a kernel takes of a place.
pub enum Form {
    Scalar(Spelling),
    Value(Codec),
    Slice(LayoutId),
    /// A copy of elements that the host has.
    Upload(Codec),
    /// Whether an `Option` of a slice is `Some`. `OptionalSlice` is that slice, or else an empty one.
    IsSome,
    OptionalSlice(LayoutId),
    /// The first number of a range of this type.
    RangeStart(Spelling),
    RangeLen,
}

/// How many slots a chain has. An input counts as its length, or as its value if it is a `usize`.
#[derive(Clone, PartialEq)]
pub enum Length {
    Of(InputId),
    Least(Box<Length>, Box<Length>),
    Greatest(Box<Length>, Box<Length>),
    /// The length of a `zip_eq`, which panics at this place unless both are equal.
    Same(Box<Length>, Box<Length>, Span),
    Skip(Box<Length>, InputId),
    /// A length in chunks, windows or steps. The runtime's `Length` has a method of this name, which refuses a size of 0.
    Divided(&'static str, Box<Length>, InputId, Span),
    Folded(Box<Length>, u64),
}

impl Length {
    /// The parts that rayon works out, and may panic at, as soon as the chain is built. It leaves the others to the consumer.
    pub(super) fn checked_when_built(&self) -> Vec<&Self> {
        match self {
            Self::Of(_) => Vec::new(),
            Self::Same(..) | Self::Skip(..) | Self::Divided("chunks" | "chunks_exact", ..) => vec![self],
            Self::Least(a, b) | Self::Greatest(a, b) => [a.checked_when_built(), b.checked_when_built()].concat(),
            Self::Divided(_, base, ..) | Self::Folded(base, _) => base.checked_when_built(),
        }
    }
}

/// A kernel with the inputs of its assembly.
#[derive(Clone)]
pub struct Call(pub KernelId, pub Vec<InputId>);

/// A call of the runtime's `Run`, which launches the kernels of one skeleton.
pub enum Launch {
    Each {
        call: Call,
        slots: InputId,
    },
    /// Fused reductions. Each has the input that gets its total, and the count that decides how its items are grouped,
    /// unless no result depends on that.
    Reduce {
        first: Call,
        rest: Call,
        slots: InputId,
        totals: Vec<(InputId, Option<InputId>)>,
    },
    /// A reduction that stops once its total no longer starts with the byte `undecided`.
    Search {
        first: Call,
        rest: Call,
        slots: InputId,
        undecided: u8,
        total: InputId,
    },
    Select {
        call: Call,
        looks_back: KernelId,
        slots: InputId,
        kept: InputId,
    },
    /// `alone` gives each row one work-item. The teams are small, whole groups, and split.
    Rows {
        alone: Call,
        teams: [KernelId; 3],
        rows: InputId,
        width: InputId,
        total: Option<(Call, InputId)>,
    },
    SortNumbers {
        slice: InputId,
        ty: Spelling,
    },
    SortByKeys {
        keys: Call,
        slice: InputId,
        key: Spelling,
    },
    MergeSort {
        merge: Call,
        slice: InputId,
    },
    Scan {
        totals: Call,
        scan: Call,
        slice: InputId,
    },
}

/// The value that the host has of a chain, once it is launched.
#[derive(Clone)]
pub enum Outcome {
    Unit,
    /// A collected `Vec`, with its element type if that has a name here.
    Vec(InputId, Option<Spelling>),
    Pair(Box<Outcome>, Box<Outcome>),
    /// The `Vec` in an `Option` or a `Result`, unless `failure` is `Some` error.
    Tried {
        vec: Box<Outcome>,
        failure: Box<Outcome>,
        is_option: bool,
    },
    /// `*target = …`
    Assign(Extent, Box<Outcome>),
    /// The result lies in a total, behind these fields.
    Total {
        total: InputId,
        fields: Vec<usize>,
        codec: Codec,
    },
}

/// How a value is written into the bytes that a device has for it, or is read from them.
#[derive(Clone)]
pub struct Codec {
    pub layout: LayoutId,
    pub shape: Shape,
}

#[derive(Clone)]
pub enum Shape {
    Scalar(Spelling),
    /// A struct of numbers whose fields cannot be named. Rust lays it out as the device does.
    Plain(Option<Spelling>),
    Reference(Box<Shape>),
    /// A `RangeInclusive`, whose fields are private, by the shape of its ends.
    InclusiveRange(Box<Shape>),
    Tuple(Vec<Shape>),
    /// An array, by its element and its length.
    Array(Box<Shape>, Spelling),
    Struct(Spelling, Vec<(Name, Shape)>),
    /// The path of each variant, and its fields.
    Enum(Vec<(Spelling, Vec<(Name, Shape)>)>),
}
