//! Small random changes to tokens. Most keep the kind of what they change, so that many mutants get past the parser.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use crate::bounds::generate::Random;

const KEYWORDS: &str = "as const else enum fn for if impl in let loop match mod pub struct trait type use where while";
const TYPES: &str = "u8 i8 u16 i32 u32 u64 i64 usize isize u128 i128 f32 f64 bool char () str Self _ !";
const LITERALS: &str = "0 1 2 3 31 32 64 255 256 65536 2147483648 4294967295 18446744073709551615 \
    340282366920938463463374607431768211455 0.0 1.5 1e38 1e400 -1 1u8 1f32 true 'x' b'x' b\"\" \"{}\" \"%n\\\\\" () []";
const OPERATORS: &str = "+ - * / % & | ^ << >> == != < > <= >= && || = += -= /= %= <<= .. ..= , ; .";
const VALUES: &str = "return break continue panic!() loop{} local_id(0) global_id(1) barrier() None Some(0) uninit() self \
    in_range() group::sum(1) ||0 [0;0] (0..2) &mut[1,2] Default::default() u8::MAX";
const PREFIXES: &str = "& &mut * - ! mut ref move unsafe const #[local] #[each] #[constant] #[private] #[host] pub";
const SUFFIXES: &str = "? .0 .1 [0] [..] [1..] () .len() .iter() .rev() .clone() .into() .unwrap() .sum() ::<u8> ::<1>";

fn one_of(list: &str, random: &mut Random) -> Vec<TokenTree> {
    let choices: Vec<&str> = list.split_whitespace().collect();
    random.pick(&choices).parse::<TokenStream>().unwrap().into_iter().collect()
}

fn is_in(list: &str, token: &TokenTree) -> bool {
    let text = token.to_string();
    list.split_whitespace().any(|word| word == text)
}

fn flatten(tokens: TokenStream, all: &mut Vec<TokenTree>) {
    for token in tokens {
        all.push(token.clone());
        if let TokenTree::Group(group) = token {
            flatten(group.stream(), all);
        }
    }
}

pub fn mutated(text: &str, seed: u64) -> String {
    let mut random = Random(seed);
    let mut tokens: TokenStream = text.parse().unwrap();
    for _ in 0..random.pick(&[1, 1, 1, 1, 2, 3]) {
        let mut all = Vec::new();
        flatten(tokens.clone(), &mut all);
        if all.is_empty() {
            break;
        }
        let mut target = Some(random.below(all.len() as u64) as usize);
        tokens = change_at(tokens, &mut target, &mut |tokens, at| change(tokens, at, &all, &mut random));
    }
    tokens.to_string()
}

/// Changes token number `target`, counted as by [`flatten`].
fn change_at(
    tokens: TokenStream,
    target: &mut Option<usize>,
    change: &mut dyn FnMut(&mut Vec<TokenTree>, usize),
) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for at in 0..tokens.len() {
        let Some(left) = *target else { break };
        *target = left.checked_sub(1);
        if left == 0 {
            change(&mut tokens, at);
        } else if let TokenTree::Group(group) = &tokens[at] {
            tokens[at] = Group::new(group.delimiter(), change_at(group.stream(), target, change)).into();
        }
    }
    tokens.into_iter().collect()
}

fn change(tokens: &mut Vec<TokenTree>, at: usize, all: &[TokenTree], random: &mut Random) {
    let token = tokens[at].clone();
    let is_kin = |other: &&TokenTree| match (&token, other) {
        (TokenTree::Group(ours), TokenTree::Group(theirs)) => ours.delimiter() == theirs.delimiter(),
        (TokenTree::Ident(_), TokenTree::Ident(_)) => !is_in(KEYWORDS, other),
        _ => false,
    };
    let (range, new) = match (random.below(16), &token) {
        (0, _) => (at..at + 1, Vec::new()),
        (1, _) => (at..at, one_of(PREFIXES, random)),
        (2, _) => (at + 1..at + 1, one_of(SUFFIXES, random)),
        (3, _) => {
            let delimiter = random.pick(&[Delimiter::Parenthesis, Delimiter::Brace, Delimiter::Bracket]);
            (at..at + 1, vec![Group::new(delimiter, token.into()).into()])
        }
        (4 | 5, _) => (at..at + 1, one_of(VALUES, random)),
        (6..=8, _) => change_clause(tokens, at, random),
        (_, TokenTree::Literal(_)) => (at..at + 1, one_of(LITERALS, random)),
        (_, TokenTree::Ident(_)) if is_in(TYPES, &token) => (at..at + 1, one_of(TYPES, random)),
        (_, TokenTree::Punct(_)) if !is_in(", ; . : #", &token) => {
            let is_joint =
                |token: &&TokenTree| matches!(token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
            let end = at + 1 + tokens[at..].iter().take_while(is_joint).count();
            (at..end.min(tokens.len()), one_of(OPERATORS, random))
        }
        _ if is_in(KEYWORDS, &token) || matches!(token, TokenTree::Punct(_)) => change_clause(tokens, at, random),
        _ => (at..at + 1, vec![random.pick(&all.iter().filter(is_kin).collect::<Vec<_>>()).clone()]),
    };
    tokens.splice(range, new);
}

/// Drops the statement, arm or argument around a token, or puts a copy of it somewhere in the same list.
fn change_clause(tokens: &[TokenTree], at: usize, random: &mut Random) -> (std::ops::Range<usize>, Vec<TokenTree>) {
    let ends = (0..tokens.len())
        .filter(|&end| matches!(&tokens[end], TokenTree::Punct(punct) if ",;".contains(punct.as_char())));
    let starts: Vec<usize> = [0].into_iter().chain(ends.map(|end| end + 1)).collect();
    let start = starts.iter().copied().rfind(|&start| start <= at).unwrap_or(0);
    let end = starts.iter().copied().find(|&end| end > at).unwrap_or(tokens.len());
    if random.one_in(2) {
        return (start..end, Vec::new());
    }
    let to = random.pick(&starts);
    (to..to, tokens[start..end].to_vec())
}
