//! The C form of each built-in function, and of each question about the launch.

use oxcl_interface::Switch;

use super::arithmetic::join;
use super::c_expr::CExpr;
use super::function::FunctionWriter;
use super::support::Support;
use super::types::number_name;
use crate::ir::{BinaryOp, Builtin, Expr, Query, Ty};

/// How C writes a built-in.
enum Spelling {
    /// A function whose arguments and result all have the first argument's type.
    Call(&'static str),
    /// A function like a `Call`, with a `native_` twin for `float` that `fast_math` allows.
    Native(&'static str),
    /// One function for integers and one for floats.
    ByType(&'static str, &'static str),
    Operator(BinaryOp),
    Reinterpret,
    Identity,
    /// A function that the text defines.
    Defined(fn(&mut Support) -> &'static str),
}

fn spelling(builtin: Builtin) -> Spelling {
    use Spelling::{ByType, Call, Identity, Native, Operator, Reinterpret};
    match builtin {
        // C's `min` of floats is undefined for a NaN, while `fmin` ignores it as Rust does.
        Builtin::Min => ByType("min", "fmin"),
        Builtin::Max => ByType("max", "fmax"),
        Builtin::ExactAdd => Operator(BinaryOp::Add),
        Builtin::ExactSub => Operator(BinaryOp::Sub),
        Builtin::ExactMul => Operator(BinaryOp::Mul),
        Builtin::Reinterpret => Reinterpret,
        Builtin::AssumeUniform | Builtin::Given => Identity,
        Builtin::CountOnes => Call("popcount"),
        Builtin::LeadingZeros => Call("clz"),
        Builtin::RotateLeft => Call("rotate"),
        Builtin::MulHi => Call("mul_hi"),
        Builtin::F16ToF32 => Spelling::Defined(Support::f16_to_f32),
        Builtin::F32ToF16 => Spelling::Defined(Support::f32_to_f16),
        Builtin::Abs => Call("fabs"),
        Builtin::Copysign => Call("copysign"),
        Builtin::Floor => Call("floor"),
        Builtin::Ceil => Call("ceil"),
        Builtin::Trunc => Call("trunc"),
        Builtin::Round => Call("round"),
        Builtin::RoundTiesEven => Call("rint"),
        Builtin::MulAdd => Call("fma"),
        Builtin::Sqrt => Native("sqrt"),
        Builtin::Rsqrt => Native("rsqrt"),
        Builtin::Cbrt => Call("cbrt"),
        Builtin::Hypot => Call("hypot"),
        Builtin::Powf => Call("pow"),
        Builtin::Exp => Native("exp"),
        Builtin::Exp2 => Native("exp2"),
        Builtin::ExpM1 => Call("expm1"),
        Builtin::Ln => Native("log"),
        Builtin::Log2 => Native("log2"),
        Builtin::Log10 => Native("log10"),
        Builtin::Ln1p => Call("log1p"),
        Builtin::Sin => Native("sin"),
        Builtin::Cos => Native("cos"),
        Builtin::Tan => Native("tan"),
        Builtin::Asin => Call("asin"),
        Builtin::Acos => Call("acos"),
        Builtin::Atan => Call("atan"),
        Builtin::Atan2 => Call("atan2"),
        Builtin::Sinh => Call("sinh"),
        Builtin::Cosh => Call("cosh"),
        Builtin::Tanh => Call("tanh"),
        Builtin::Asinh => Call("asinh"),
        Builtin::Acosh => Call("acosh"),
        Builtin::Atanh => Call("atanh"),
        Builtin::Erf => Call("erf"),
        Builtin::Erfc => Call("erfc"),
    }
}

impl<'a> FunctionWriter<'a, '_> {
    pub fn builtin(&mut self, builtin: Builtin, args: &'a [Expr], result: &Ty) -> CExpr {
        let ty = &args[0].ty;
        let function = match spelling(builtin) {
            Spelling::Operator(op) => return join(self.signed(&args[0]), op, self.signed(&args[1])),
            Spelling::Defined(define) => return CExpr::call(define(&mut self.unit.support), &[self.exact(&args[0])]),
            Spelling::Identity => return self.expr(&args[0]),
            Spelling::Reinterpret if matches!(ty, Ty::Bool) || *result == Ty::Bool => {
                return self.cast(&args[0], result);
            }
            Spelling::Reinterpret => {
                return CExpr::call(&format!("as_{}", number_name(result)), &[self.exact(&args[0])]);
            }
            Spelling::Native(function) if self.unit.program.kernel.fast_math && *ty == Ty::F32 => {
                &format!("native_{function}")
            }
            Spelling::ByType(_, function) if ty.is_float() => function,
            Spelling::Call(function) | Spelling::Native(function) | Spelling::ByType(function, _) => function,
        };
        if ty.is_float() {
            self.unit.support.replace_if_slow(builtin, function, ty);
            self.unit.support.keep_nan(function);
        }
        let convert = |arg: &'a Expr| match builtin {
            Builtin::MulAdd if let Some(widened) = self.widened_operand(arg) => widened,
            _ if arg.ty == *ty => self.exact(arg),
            _ => self.expr(arg).cast(number_name(ty)),
        };
        let call = CExpr::call(function, &args.iter().map(convert).collect::<Vec<_>>());
        if result == ty { call } else { call.cast(number_name(result)) }
    }

    /// An operand as an `int`, which a plain literal is too.
    fn signed(&mut self, expr: &'a Expr) -> CExpr {
        if expr.as_const().is_some() { self.expr(expr) } else { self.exact(expr) }
    }

    pub fn query(&mut self, query: Query, axis: usize) -> CExpr {
        let is_guarded = self.analyses.interface.facts.is_guarded();
        let function = match query {
            Query::GlobalId if self.analyses.coarse.is_some() => {
                return self.work().member("id").subscript(axis).cast("ulong");
            }
            Query::GlobalId => "get_global_id",
            Query::LocalId => "get_local_id",
            Query::GroupId => "get_group_id",
            Query::LocalSize => "get_local_size",
            Query::NumGroups => "get_num_groups",
            Query::GlobalSize if !is_guarded => "get_global_size",
            Query::GlobalSize | Query::WorkSize => return self.work().member("size").subscript(axis),
            Query::InRange if is_guarded => return CExpr::atom("true").exact_if(false),
            Query::InRange => {
                return CExpr::call(self.unit.support.in_range(&self.unit.program.kernel, 3), &[self.work()]);
            }
            Query::Opaque => return CExpr::atom(self.unit.support.opaque()).exact_if(false),
            Query::SerialItems => {
                return CExpr::atom(self.unit.support.has(Switch::SerialItems)).exact_if(false);
            }
            Query::HasMatrixUnits => return CExpr::atom(self.unit.support.has(Switch::MatrixUnits)).exact_if(false),
            Query::HasWarpgroups => return CExpr::atom(self.unit.support.has(Switch::Warpgroups)).exact_if(false),
            Query::Proved => self.unit.support.proved(),
            Query::SubgroupSize | Query::SubgroupId | Query::SubgroupLane | Query::SubgroupCount => {
                let function = self.unit.support.subgroup_query(query, &self.unit.program.kernel);
                return CExpr::call(&function, &[]).exact_if(false);
            }
        };
        CExpr::atom(format!("{function}({axis})")).exact_if(false)
    }
}
