//! A piece of C that is an expression, and the parentheses that it needs inside another.

use std::fmt;

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Select,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

/// It always has the value that Rust gives.
#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub level: Level,
    /// Whether it also has the type. If not it is a promoted `int`, a plain literal, or a `size_t`, which may be narrow.
    pub is_exact: bool,
}

impl Code {
    pub fn new(text: String, level: Level) -> Self {
        Self { text, level, is_exact: true }
    }

    /// A name, a literal or a call.
    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(text.into(), Level::Postfix)
    }

    pub fn call(function: &str, args: &[Self]) -> Self {
        let args: Vec<&str> = args.iter().map(|arg| arg.text.as_str()).collect();
        Self::atom(format!("{function}({})", args.join(", ")))
    }

    pub fn exact_if(self, is_exact: bool) -> Self {
        Self { is_exact, ..self }
    }

    /// The text, in parentheses unless it binds at least this tightly.
    pub fn at(self, level: Level) -> String {
        self.enclosed_if(|own| own < level)
    }

    fn enclosed_if(self, test: impl Fn(Level) -> bool) -> String {
        if test(self.level) { format!("({})", self.text) } else { self.text }
    }

    pub fn prefix(self, operator: char) -> Self {
        // `--a` and `&&a` are other tokens.
        let is_doubled = self.text.starts_with(operator) && matches!(operator, '-' | '&');
        let operand = self.enclosed_if(|level| level < Level::Prefix || is_doubled);
        Self::new(format!("{operator}{operand}"), Level::Prefix)
    }

    pub fn cast(self, to: &str) -> Self {
        Self::new(format!("({to}){}", self.at(Level::Prefix)), Level::Prefix)
    }

    pub fn subscript(self, index: impl fmt::Display) -> Self {
        Self::atom(format!("{}[{index}]", self.at(Level::Postfix)))
    }

    pub fn member(self, field: &str) -> Self {
        match self.text.strip_prefix('*') {
            Some(pointer) if self.level == Level::Prefix && !pointer.starts_with(['*', '(']) => {
                Self::atom(format!("{pointer}->{field}"))
            }
            _ => Self::atom(format!("{}.{field}", self.at(Level::Postfix))),
        }
    }

    /// Adds the parentheses that C needs, and those that a reader and `-Wparentheses` expect.
    pub fn binary(self, operator: &str, level: Level, right: Self) -> Self {
        let is_bitwise = matches!(level, Level::BitOr | Level::BitXor | Level::BitAnd | Level::Shift);
        let is_unclear = |operand: Level| match level {
            _ if is_bitwise => operand < Level::Prefix && (operand != level || level == Level::Shift),
            Level::Comparison => operand <= Level::Shift,
            Level::And | Level::Or => operand < Level::Comparison && operand != level,
            _ => operand < level,
        };
        let is_negated = self.text.starts_with('!') && (is_bitwise || level == Level::Comparison);
        let mut text = self.enclosed_if(|left| is_unclear(left) || is_negated);
        let right = right.enclosed_if(|right| is_unclear(right) || right == level && level >= Level::Sum);
        text.extend([" ", operator, " ", &right]);
        Self::new(text, level)
    }

    pub fn select(self, then: Self, otherwise: Self) -> Self {
        let condition = self.enclosed_if(|level| level < Level::Or);
        Self::new(format!("{condition} ? {} : {}", then.at(Level::Or), otherwise.text), Level::Select)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
