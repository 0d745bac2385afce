//! Expressions, but for control flow.

use syn::spanned::Spanned;
use syn::{BinOp, Expr, Lit, UnOp};

use super::Reader;
use super::attribute::Place;
use super::pattern::Refutable;
use super::refusal::Refused;
use crate::Name;
use crate::ast::{BinaryOp, ExprId, ExprKind, Int, Literal, Primitive, Segment};
use crate::diagnostic::{Diagnostic, Topic};
use crate::syntax::name_of;
use crate::syntax::names::Namespace;

pub fn member_name(member: &syn::Member) -> Name {
    match member {
        syn::Member::Named(ident) => name_of(ident),
        syn::Member::Unnamed(index) => index.index.to_string().into(),
    }
}

/// Writes `attributes_of` for the kinds of expression that are read.
macro_rules! attributes_of {
    ($($kind:ident)*) => {
        pub fn attributes_of(expr: &Expr) -> &[syn::Attribute] {
            match expr {
                $(Expr::$kind(expr) => &expr.attrs,)*
                _ => &[],
            }
        }
    };
}

attributes_of!(
    Array Assign Binary Block Break Call Cast Closure Const Continue Field ForLoop Group If Index Infer Let Lit Loop
    Macro Match MethodCall Paren Path Range Reference Repeat Return Struct Try Tuple Unary Unsafe While
);

/// A token of the expression, found without walking all of it.
pub fn some_token(expr: &Expr) -> proc_macro2::Span {
    match expr {
        Expr::Binary(binary) => binary.op.span(),
        Expr::Call(call) => call.paren_token.span.open(),
        Expr::Cast(cast) => cast.as_token.span,
        Expr::Field(field) => field.dot_token.span,
        Expr::If(branch) => branch.if_token.span,
        Expr::Index(index) => index.bracket_token.span.open(),
        Expr::MethodCall(call) => call.method.span(),
        Expr::Try(attempt) => attempt.question_token.span,
        _ => expr.span(),
    }
}

impl Reader<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> ExprId {
        if !self.descend(|| some_token(expr)) {
            return self.placeholder();
        }
        self.attributes(attributes_of(expr), Place::Other);
        let id = match expr {
            Expr::Array(array) => self.list(ExprKind::Array, &array.elems, array.bracket_token.span.join()),
            Expr::Assign(assign) => self.assignment(assign),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Block(block) => self.labelled_block(block),
            Expr::Break(jump) => self.break_expr(jump),
            Expr::Call(call) => self.call(call),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Const(block) => self.block(&block.block, None),
            Expr::Continue(jump) => self.continue_expr(jump),
            Expr::Field(field) => self.field(field),
            Expr::ForLoop(repeat) => self.for_loop(repeat),
            Expr::Group(group) => self.expr(&group.expr),
            Expr::If(branch) => self.if_expr(branch),
            Expr::Index(index) => self.index(index),
            Expr::Lit(literal) => self.literal_expr(literal),
            Expr::Loop(repeat) => self.plain_loop(repeat),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Match(choice) => self.match_expr(choice),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Paren(paren) => self.parenthesized(paren),
            Expr::Path(path) => self.path_expr(path),
            Expr::Range(range) => self.range(range),
            Expr::Reference(borrow) => self.borrow(borrow),
            Expr::Repeat(repeat) => self.repeat(repeat),
            Expr::Return(jump) => self.return_expr(jump),
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Try(attempt) => self.question_mark(attempt),
            Expr::Tuple(tuple) => self.list(ExprKind::Tuple, &tuple.elems, tuple.paren_token.span.join()),
            Expr::Unary(unary) => self.unary(unary),
            Expr::Unsafe(block) => self.block(&block.block, None),
            Expr::While(repeat) => self.while_loop(repeat),
            Expr::Async(block) => self.refused(&block.async_token, Refused::Async),
            Expr::Await(wait) => self.refused(&wait.await_token, Refused::Async),
            Expr::RawAddr(address) => self.refused(&address.raw, Refused::RawPointer),
            _ => self.refused(expr, Refused::Unstable),
        };
        self.depth -= 1;
        id
    }

    fn refused(&mut self, node: &dyn quote::ToTokens, what: Refused) -> ExprId {
        self.refuse(node, what);
        self.placeholder()
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<ExprId> {
        let mut read = Vec::new();
        for expr in exprs {
            read.push(self.expr(expr));
        }
        read
    }

    fn list<'e>(
        &mut self,
        kind: fn(Vec<ExprId>) -> ExprKind,
        exprs: impl IntoIterator<Item = &'e Expr>,
        brackets: proc_macro2::Span,
    ) -> ExprId {
        let exprs = self.exprs(exprs);
        self.add_between(kind(exprs), brackets, brackets)
    }

    fn parenthesized(&mut self, paren: &syn::ExprParen) -> ExprId {
        let inner = self.expr(&paren.expr);
        self.body.exprs[inner].span = self.at(paren.paren_token.span.join());
        inner
    }

    pub(super) fn path_expr(&mut self, written: &syn::ExprPath) -> ExprId {
        let Some(path) = self.path(written.qself.as_ref(), &written.path, Namespace::Value) else {
            return self.placeholder();
        };
        let span = path.span;
        if self.is_uninit(&path) {
            let error =
                Diagnostic::new(Topic::AddressSpace, span, "`uninit()` is only for the value of a `#[local] let`");
            self.report(error.help("start from a value, such as `[0; N]`"));
        }
        let path = self.add(ExprKind::Path(path), span);
        self.record_expr(written, path)
    }

    fn literal_expr(&mut self, written: &syn::ExprLit) -> ExprId {
        let literal = self.literal(&written.lit);
        self.record_expr(written, literal)
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> ExprId {
        let span = self.at(literal.span());
        let (digits, suffix) = match literal {
            Lit::Int(number) => (number.base10_digits(), number.suffix()),
            Lit::Float(number) => (number.base10_digits(), number.suffix()),
            Lit::Bool(value) => return self.add(ExprKind::Literal(Literal::Bool(value.value)), span),
            Lit::Char(value) => return self.add(ExprKind::Literal(Literal::Char(value.value())), span),
            Lit::Byte(value) => {
                return self.add(ExprKind::Literal(Literal::Int(value.value().into(), Some(Int::U8))), span);
            }
            Lit::ByteStr(value) => return self.add(ExprKind::Literal(Literal::Bytes(value.value())), span),
            Lit::Str(value) => return self.add(ExprKind::Literal(Literal::Str(value.value().into())), span),
            Lit::CStr(_) => return self.refused(literal, Refused::CString),
            _ => return self.refused(literal, Refused::Unstable),
        };
        // In a pattern the sign is a part of the literal.
        let magnitude = digits.trim_start_matches('-');
        let Some(number) = number(magnitude, suffix, matches!(literal, Lit::Float(_))) else {
            self.mistake(literal, "this is no number of any type");
            return self.placeholder();
        };
        let number = self.add(ExprKind::Literal(number), span);
        if magnitude.len() < digits.len() { self.add(ExprKind::Neg(number), span) } else { number }
    }

    fn unary(&mut self, unary: &syn::ExprUnary) -> ExprId {
        let operand = self.expr(&unary.expr);
        let (kind, token) = match &unary.op {
            UnOp::Deref(token) => (ExprKind::Deref(operand), token.span),
            UnOp::Not(token) => (ExprKind::Not(operand), token.span),
            UnOp::Neg(token) => (ExprKind::Neg(operand), token.span),
            op => return self.refused(op, Refused::Unstable),
        };
        self.add_between(kind, token, self.last(operand))
    }

    fn borrow(&mut self, borrow: &syn::ExprReference) -> ExprId {
        let of = self.expr(&borrow.expr);
        let kind = ExprKind::Borrow { of, mutable: borrow.mutability.is_some() };
        self.add_between(kind, borrow.and_token.span, self.last(of))
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> ExprId {
        let (left, right) = (self.expr(&binary.left), self.expr(&binary.right));
        match operation(&binary.op, left, right) {
            Some(kind) => self.add_between(kind, self.first(left), self.last(right)),
            None => self.refused(&binary.op, Refused::Unstable),
        }
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> ExprId {
        let (value, ty) = (self.expr(&cast.expr), self.ty(&cast.ty));
        let last = self.spans.last(ty.span);
        self.add_between(ExprKind::Cast(value, ty), self.first(value), last)
    }

    fn field(&mut self, field: &syn::ExprField) -> ExprId {
        let base = self.expr(&field.base);
        let last = match &field.member {
            syn::Member::Named(ident) => ident.span(),
            syn::Member::Unnamed(index) => index.span,
        };
        self.add_between(ExprKind::Field(base, member_name(&field.member)), self.first(base), last)
    }

    fn index(&mut self, index: &syn::ExprIndex) -> ExprId {
        let (base, at) = (self.expr(&index.expr), self.expr(&index.index));
        self.add_between(ExprKind::Index(base, at), self.first(base), index.bracket_token.span.close())
    }

    fn repeat(&mut self, repeat: &syn::ExprRepeat) -> ExprId {
        let kind = ExprKind::Repeat(self.expr(&repeat.expr), self.const_arg(&repeat.len));
        let span = self.at(repeat.bracket_token.span.join());
        self.add(kind, span)
    }

    fn call(&mut self, call: &syn::ExprCall) -> ExprId {
        let (callee, args) = (self.expr(&call.func), self.exprs(&call.args));
        self.add_between(ExprKind::Call(callee, args), self.first(callee), call.paren_token.span.close())
    }

    fn method_call(&mut self, call: &syn::ExprMethodCall) -> ExprId {
        let receiver = self.expr(&call.receiver);
        let method = Segment {
            name: name_of(&call.method),
            args: call.turbofish.as_ref().map(|arguments| self.angle_arguments(arguments)).unwrap_or_default(),
            span: self.at(call.method.span()),
        };
        let kind = ExprKind::MethodCall { receiver, method, args: self.exprs(&call.args) };
        let read = self.add_between(kind, self.first(receiver), call.paren_token.span.close());
        self.record_expr(call, read)
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> ExprId {
        let path = self.path(literal.qself.as_ref(), &literal.path, Namespace::Type);
        let mut fields = Vec::new();
        for field in &literal.fields {
            self.attributes(&field.attrs, Place::Other);
            fields.push((member_name(&field.member), self.expr(&field.expr)));
        }
        let base = literal.rest.as_ref().map(|base| self.expr(base));
        let Some(path) = path else { return self.placeholder() };
        let first = self.spans.first(path.span);
        self.add_between(ExprKind::Struct { path, fields, base }, first, literal.brace_token.span.close())
    }

    fn range(&mut self, range: &syn::ExprRange) -> ExprId {
        let start = range.start.as_ref().map(|start| self.expr(start));
        let end = range.end.as_ref().map(|end| self.expr(end));
        let (dots, inclusive) = match &range.limits {
            syn::RangeLimits::HalfOpen(dots) => (dots.spans[0], false),
            syn::RangeLimits::Closed(dots) => (dots.spans[0], true),
        };
        let span = self.between(start.map_or(dots, |start| self.first(start)), end.map_or(dots, |end| self.last(end)));
        let name = match (start, end) {
            (Some(start), Some(end)) if inclusive => {
                return self.core_call("ops::RangeInclusive", "new", vec![start, end], span);
            }
            (Some(_), Some(_)) => "ops::Range",
            (Some(_), None) => "ops::RangeFrom",
            (None, Some(_)) if inclusive => "ops::RangeToInclusive",
            (None, Some(_)) => "ops::RangeTo",
            (None, None) => "ops::RangeFull",
        };
        let fields =
            [("start", start), ("end", end)].into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        let path = self.core_path(name, None, span);
        self.add(ExprKind::Struct { path, fields: fields.collect(), base: None }, span)
    }

    fn closure(&mut self, closure: &syn::ExprClosure) -> ExprId {
        if let Some(token) = &closure.asyncness {
            self.refuse(token, Refused::Async);
        }
        let first_binding = self.body.bindings.len() as u32;
        let (entered, targets) = (self.body.variables.enter(), std::mem::take(&mut self.body.jumps.targets));
        let params = closure.inputs.iter().map(|input| self.typed_pattern(input, Refutable::No)).collect();
        let result = match &closure.output {
            syn::ReturnType::Default => None,
            syn::ReturnType::Type(_, ty) => Some(self.ty(ty)),
        };
        let body = self.expr(&closure.body);
        self.body.jumps.targets = targets;
        self.body.variables.leave(entered);
        let kind = ExprKind::Closure { params, result, body, moves: closure.capture.is_some(), first_binding };
        self.add_between(kind, closure.inputs_begin.span, self.last(body))
    }
}

fn number(digits: &str, suffix: &str, has_point: bool) -> Option<Literal> {
    let ty = if suffix.is_empty() { None } else { Some(Primitive::named(suffix)?) };
    match ty {
        Some(Primitive::F32 | Primitive::F64) => Some(Literal::Float(digits.into(), ty)),
        None if has_point => Some(Literal::Float(digits.into(), None)),
        None => Some(Literal::Int(digits.parse().ok()?, None)),
        Some(Primitive::Int(int)) => Some(Literal::Int(digits.parse().ok()?, Some(int))),
        Some(_) => None,
    }
}

fn operation(op: &BinOp, left: ExprId, right: ExprId) -> Option<ExprKind> {
    let (op, assigns) = match op {
        BinOp::And(_) => return Some(ExprKind::And(left, right)),
        BinOp::Or(_) => return Some(ExprKind::Or(left, right)),
        BinOp::Add(_) => (BinaryOp::Add, false),
        BinOp::Sub(_) => (BinaryOp::Sub, false),
        BinOp::Mul(_) => (BinaryOp::Mul, false),
        BinOp::Div(_) => (BinaryOp::Div, false),
        BinOp::Rem(_) => (BinaryOp::Rem, false),
        BinOp::BitAnd(_) => (BinaryOp::BitAnd, false),
        BinOp::BitOr(_) => (BinaryOp::BitOr, false),
        BinOp::BitXor(_) => (BinaryOp::BitXor, false),
        BinOp::Shl(_) => (BinaryOp::Shl, false),
        BinOp::Shr(_) => (BinaryOp::Shr, false),
        BinOp::Eq(_) => (BinaryOp::Eq, false),
        BinOp::Ne(_) => (BinaryOp::Ne, false),
        BinOp::Lt(_) => (BinaryOp::Lt, false),
        BinOp::Le(_) => (BinaryOp::Le, false),
        BinOp::Gt(_) => (BinaryOp::Gt, false),
        BinOp::Ge(_) => (BinaryOp::Ge, false),
        BinOp::AddAssign(_) => (BinaryOp::Add, true),
        BinOp::SubAssign(_) => (BinaryOp::Sub, true),
        BinOp::MulAssign(_) => (BinaryOp::Mul, true),
        BinOp::DivAssign(_) => (BinaryOp::Div, true),
        BinOp::RemAssign(_) => (BinaryOp::Rem, true),
        BinOp::BitAndAssign(_) => (BinaryOp::BitAnd, true),
        BinOp::BitOrAssign(_) => (BinaryOp::BitOr, true),
        BinOp::BitXorAssign(_) => (BinaryOp::BitXor, true),
        BinOp::ShlAssign(_) => (BinaryOp::Shl, true),
        BinOp::ShrAssign(_) => (BinaryOp::Shr, true),
        _ => return None,
    };
    Some(if assigns { ExprKind::AssignOp(op, left, right) } else { ExprKind::Binary(op, left, right) })
}
