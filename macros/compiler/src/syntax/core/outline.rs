//! Cuts the bodies and comments out of the text of `core`, since lexing and parsing them is what takes the time.
//!
//! It knows only the syntax that `core` is written in: no block comments and no raw strings.

/// The suffix of the number that stands for a body.
const SUFFIX: &str = "body";

/// Replaces each function's body by its number in `functions`, which gets its whole text. A function without a body has none.
pub fn cut(text: &'static str, functions: &mut Vec<Option<&'static str>>) -> String {
    let bytes = text.as_bytes();
    let mut kept = String::new();
    // `text[..copied]` has been dealt with.
    let (mut at, mut copied) = (0, 0);
    let mut signature = None;
    while at < bytes.len() {
        let mut end = after_token(bytes, at);
        let mut function = None;
        match (&bytes[at..], signature) {
            ([b'/', b'/', ..], _) => {
                kept.push_str(&text[copied..at]);
                copied = end;
            }
            ([b'f', b'n', b' ', ..], None) => signature = Some(at),
            ([b'(' | b'[', ..], Some(_)) => end = after_brackets(bytes, at).0,
            ([b';', ..], Some(_)) => function = signature.take().map(|_| None),
            ([b'{', ..], Some(start)) => {
                let has_items;
                (end, has_items) = after_brackets(bytes, at);
                let is_generic_argument = matches!(bytes.get(end), Some(b',' | b'>'));
                signature = signature.filter(|_| is_generic_argument);
                // The unit cannot grow later, so a body with items in it is read at once.
                function = (!is_generic_argument && !has_items).then(|| Some(&text[start..end]));
            }
            _ => {}
        }
        if let Some(function) = function {
            kept.push_str(&text[copied..at]);
            kept.push_str(&format!("{{{}_{SUFFIX}}}", functions.len()));
            functions.push(function);
            copied = end;
        }
        at = end;
    }
    kept + &text[copied..]
}

/// The end of the word, comment, literal or single character that starts at `at`.
fn after_token(bytes: &[u8], at: usize) -> usize {
    let mut end = at + 1;
    match bytes[at] {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
            while end < bytes.len() && matches!(bytes[end], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') {
                end += 1;
            }
        }
        b'/' if bytes[end] == b'/' => {
            while end < bytes.len() && bytes[end] != b'\n' {
                end += 1;
            }
        }
        // A lifetime has no closing quote.
        b'\'' if bytes[end] != b'\\' && bytes[end].is_ascii() && bytes[end + 1] != b'\'' => {}
        quote @ (b'"' | b'\'') => {
            while bytes[end] != quote {
                end += if bytes[end] == b'\\' { 2 } else { 1 };
            }
            end += 1;
        }
        _ => {}
    }
    end
}

/// The end of the brackets that open at `at`, and whether an item stands between them.
fn after_brackets(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let (mut depth, mut has_items) = (0, false);
    loop {
        let end = after_token(bytes, at);
        match bytes[at] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 1 => return (end, has_items),
            b')' | b']' | b'}' => depth -= 1,
            b'c' | b'e' | b'f' | b's' | b't' => {
                has_items |= matches!(&bytes[at..end], b"const" | b"enum" | b"fn" | b"struct" | b"type");
            }
            _ => {}
        }
        at = end;
    }
}

/// The number of the body that a block stands for, if it was cut.
pub fn number(block: &syn::Block) -> Option<usize> {
    match &block.stmts[..] {
        [syn::Stmt::Expr(syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }), None)]
            if number.suffix() == SUFFIX =>
        {
            number.base10_parse().ok()
        }
        _ => None,
    }
}
