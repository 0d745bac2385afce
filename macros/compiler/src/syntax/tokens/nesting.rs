//! Bounds the depth of a syntax tree from its tokens, since syn recurses without limit.
//!
//! A *level* is whatever makes the parser call itself: a bracket, a prefix operator, `<`, `=`, a closure, `if`.
//! A *link* lengthens a chain such as a sum or `else if`. The parser loops over those, but the tree still deepens.

use proc_macro2::{Delimiter, Punct, Spacing, Span, TokenStream, TokenTree};

use super::is_punct;

pub const LEVELS: usize = 96;
const LINKS: usize = 4000;

/// Where the tokens go past a limit, if they do.
pub fn too_deep(tokens: TokenStream) -> Option<Span> {
    links(tokens, 0).err()
}

/// The longest chain in `tokens`, which stand at the level `outer`.
fn links(tokens: TokenStream, outer: usize) -> Result<usize, Span> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut longest = 0;
    let mut run = Run::default();
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1);
        match token {
            TokenTree::Group(group) => {
                if outer + run.levels() >= LEVELS {
                    return Err(group.span_open());
                }
                run.inner_links = run.inner_links.max(links(group.stream(), outer + run.levels() + 1)?);
                run.links += 1;
                run.after_operand = true;
            }
            TokenTree::Ident(word) => run.word(&word.to_string()),
            TokenTree::Literal(_) => run.after_operand = true,
            TokenTree::Punct(punct) => run.punct(punct, &tokens[..at], next),
        }
        longest = longest.max(run.links + run.inner_links);
        if longest > LINKS || outer + run.levels() > LEVELS {
            return Err(token.span());
        }
        if run.ends_with(token, next) {
            run = Run::default();
        }
    }
    Ok(longest)
}

/// The tokens of one statement, item, argument or arm, so far.
#[derive(Default)]
struct Run {
    /// Levels that last to the end of the run.
    open: usize,
    /// Levels that end with the next operand.
    prefixes: usize,
    /// Each `<` that may have opened generic arguments.
    angles: usize,
    /// `open` at each `if` that an `else` may yet return to.
    ifs: Vec<usize>,
    links: usize,
    inner_links: usize,
    after_operand: bool,
    in_closure_parameters: bool,
}

impl Run {
    fn levels(&self) -> usize {
        self.open + self.prefixes + self.angles
    }

    fn descend(&mut self) {
        self.open += std::mem::take(&mut self.prefixes) + 1;
    }

    fn word(&mut self, word: &str) {
        self.after_operand = false;
        match word {
            "if" => {
                self.ifs.push(self.open + self.prefixes);
                self.descend();
            }
            "else" => {
                self.open = self.ifs.pop().unwrap_or(self.open);
                (self.prefixes, self.angles) = (0, 0);
            }
            "become" | "box" | "break" | "dyn" | "for" | "impl" | "match" | "return" | "while" | "yield" => {
                self.descend();
            }
            "as" => self.links += 1,
            "async" | "const" | "in" | "let" | "move" | "mut" | "static" => {}
            _ => self.after_operand = true,
        }
    }

    fn punct(&mut self, punct: &Punct, before: &[TokenTree], next: Option<&TokenTree>) {
        let joined_to = match before.last() {
            Some(TokenTree::Punct(previous)) if previous.spacing() == Spacing::Joint => previous.as_char(),
            _ => ' ',
        };
        let shifts = "<>".contains(joined_to) && before.len() > 1 && is_punct(before.get(before.len() - 2), "<>");
        let joins = |chars| punct.spacing() == Spacing::Joint && is_punct(next, chars);
        let binary = std::mem::take(&mut self.after_operand);
        self.links += usize::from(joined_to != punct.as_char());
        match punct.as_char() {
            // A lifetime is no operand: `&'a &'a T` nests.
            '\'' => self.descend(),
            '?' => self.after_operand = true,
            '#' => {}
            '|' if self.in_closure_parameters => self.in_closure_parameters = false,
            '&' | '|' if binary && joins("&|") => self.after_operand = true,
            '|' if !binary => {
                self.in_closure_parameters = true;
                self.descend();
            }
            '-' if joins(">") => self.descend(),
            '>' if joined_to == '=' => self.angles = 0,
            '>' if joined_to != '-' => self.angles = self.angles.saturating_sub(1),
            '<' if !joins("=") && !matches!(next, Some(TokenTree::Literal(_))) => self.angles += 1,
            '=' if joins("=>") => {}
            '=' if !"=!<>".contains(joined_to) => self.descend(),
            '=' if shifts => self.descend(),
            '@' => self.descend(),
            '.' if joins(".") => self.prefixes += 1,
            '&' | '*' | '-' | '!' if !binary => self.prefixes += 1,
            '+' => self.prefixes = 0,
            '&' | '*' | '-' | '/' | '%' | '^' | '|' => (self.prefixes, self.angles) = (0, 0),
            _ => {}
        }
    }

    fn ends_with(&self, token: &TokenTree, next: Option<&TokenTree>) -> bool {
        match token {
            TokenTree::Punct(punct) => {
                punct.as_char() == ';' || punct.as_char() == ',' && self.angles == 0 && !self.in_closure_parameters
            }
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => match next {
                Some(TokenTree::Ident(word)) => word != "else" && word != "as" && word != "in",
                Some(TokenTree::Literal(_)) => true,
                next => is_punct(next, "#'"),
            },
            _ => false,
        }
    }
}
