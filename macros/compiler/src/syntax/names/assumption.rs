//! What a name was taken for, where only rustc can know.

use super::Word;
use crate::Name;

#[derive(Clone)]
pub struct Assumption {
    /// The module that the path starts with, if any.
    pub module: Option<Word>,
    pub word: Word,
    pub taken_for: TakenFor,
}

#[derive(Clone, PartialEq, Eq)]
pub enum TakenFor {
    /// What this module or enum of `core` has under the name.
    Core(Name),
    Primitive,
    FloatConst,
    /// What the unit declares, although a glob further in may hide that.
    Own,
    /// A new variable, not a constant to compare with.
    Variable,
    StdMacro,
}

impl Assumption {
    pub fn new(word: &Word, taken_for: TakenFor) -> Self {
        Self { module: None, word: word.clone(), taken_for }
    }

    pub fn repeats(&self, other: &Self) -> bool {
        self.word.name == other.word.name
            && self.taken_for == other.taken_for
            && self.module.is_some() == other.module.is_some()
    }
}
